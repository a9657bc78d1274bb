// What the study panel offers to change, as `lab.seats.dialogs.study.form` sends it.

export interface Side {
  id: string;
  name: string;
  colour: string;
}

export interface Param {
  name: string;
  label: string;
  description: string;
  given: boolean;
  /** By key: the parameter's own, or a side's. */
  now: Record<string, unknown>;
  choices: [unknown, string][] | null;
  whole: boolean;
  least: number | null;
  most: number | null;
}

export interface Offer {
  sides: Side[];
  topics: [string, Param[]][];
  /** Each is a side's id and a name. */
  formations: [string, string][];
  places: [string, string][];
  hasRecord: boolean;
  stepName: string;
  delay: number;
}
