import { el } from "../dom.js";

/** Those at or below `hitsOn` are dark. */
export function dice(faces: number[], hitsOn: number | null): HTMLElement[] {
  return faces.map((face) => el(hitsOn !== null && face <= hitsOn ? "i.die.hit" : "i.die", {}, face));
}
