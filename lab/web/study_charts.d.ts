import type { Child } from "./dom.js";

export function studyShape(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string | Node[])[]
): SVGElement;
export function studyWins(cases: unknown[], sides: unknown[]): Child[];
