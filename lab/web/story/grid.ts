// A table of results or chances, with one cell lit.
import { el } from "../dom.js";

export function grid(header: string[], rows: string[][], lit: [number, number] | null = null): HTMLElement {
  const look = (row: number, column: number) => {
    if (lit?.[0] === row && lit[1] === column) return "span.lit";
    const crossing = lit?.[1] === column || (lit?.[0] === row && rows.length > 1);
    const looks = {
      term: row < 0 || column === 0,
      crossing,
      far: lit && row >= 0 && Math.abs(lit[0] - row) > 1,
    };
    return ["span", ...Object.entries(looks).flatMap(([name, on]) => (on ? name : []))].join(".");
  };
  const cells = [header, ...rows].flatMap((row, r) => row.map((text, c) => el(look(r - 1, c), {}, text)));
  return el("div.grid", { style: `grid-template-columns: repeat(${header.length}, auto)` }, cells);
}
