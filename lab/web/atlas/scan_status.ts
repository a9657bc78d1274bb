// How well a scan is placed, in words.
import { button, type Child, el } from "../dom.js";

export interface ScanState {
  isPlaced: boolean;
  fault: string;
  /** Each is x and y in pixels, then longitude and latitude. */
  points: [number, number, number, number][];
  /** How far from each point the others would put it. There are none if the points are too few to tell. */
  errorsKm: number[];
  errorKm: number | null;
  suspect: number | null;
}

export function distance(km: number): string {
  return km < 0.9995 ? `${Math.round(km * 1000)} m` : `${km.toFixed(km < 10 ? 1 : 0)} km`;
}

export function fitText({ isPlaced, fault, points, errorKm }: ScanState): string {
  if (!points.length) return "";
  if (!isPlaced) return fault || "One more point will place it.";
  const error = errorKm === null ? "Add another to see the error." : `Error: ${distance(errorKm)}.`;
  return `Tied by ${points.length} points. ${error}`;
}

export function scanStatus(scan: ScanState, tie: () => void): Child {
  const text = fitText(scan) || scan.fault.replace(/: west, south.*/, ".");
  return [text && el("p.note", {}, text), button("Tie by points…", tie)];
}
