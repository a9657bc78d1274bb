// The chain of command that a side's counters make up.

export interface Counter {
  id: string;
  side: string;
  name: string;
  symbol: string;
  at: number | null;
  strength: number;
  badges: string[];
  /** Its contingent's, if it has one. */
  colour?: string;
  /** Its formations, from the top down. */
  chain: string[];
}

export interface Formation {
  name: string;
  /** All its units, and those that are in no formation under it. */
  units: Counter[];
  own: Counter[];
  under: Formation[];
}

const isLeader = (unit: Counter) => Number(unit.symbol.startsWith("hq"));

/** Formations by name, and in each the leaders first, then the strongest. */
export function formationsOf(counters: Counter[], depth = 0): Formation[] {
  const sorted = counters.toSorted((a, b) => isLeader(b) - isLeader(a) || b.strength - a.strength);
  const names = new Set(sorted.flatMap((unit) => unit.chain.slice(depth, depth + 1)));
  return [...names]
    .sort((a, b) => a.localeCompare(b, undefined, { numeric: true }))
    .map((name) => {
      const units = sorted.filter((unit) => unit.chain[depth] === name);
      const own = units.filter((unit) => unit.chain.length === depth + 1);
      return { name, units, own, under: formationsOf(units, depth + 1) };
    });
}

export function countOf(formations: Formation[]): number {
  return formations.reduce((sum, { under }) => sum + 1 + countOf(under), 0);
}
