// A list that adds what is chosen from it, and then shows its prompt again.
import { el } from "../dom.js";

export type Groups<Item> = [string, [string, Item][]][];

export function adder<Item>(label: string, groups: Groups<Item>, add: (item: Item) => void): HTMLElement {
  const items = groups.flatMap(([, options]) => options);
  const lists = groups
    .filter(([, options]) => options.length)
    .map(([title, options]) =>
      el(
        "optgroup",
        { label: title },
        options.map((item) => el("option", { value: items.indexOf(item) }, item[0])),
      ),
    );
  const prompt = el("option", { value: "" }, `+ ${label}…`);
  const node = el("select.st-adder", { "aria-label": label }, prompt, lists) as HTMLSelectElement;
  node.addEventListener("change", () => {
    const chosen = items[Number(node.value)];
    if (chosen) add(chosen[1]);
    node.value = "";
  });
  return node;
}
