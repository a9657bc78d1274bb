export type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined | (() => void)>;

/** `tag` is such as "div.row", which gets the class "sl-row". */
export function el(tag: string, attributes?: Attributes, ...children: Child[]): HTMLElement;
export function button(label: string, onclick: () => void, attributes?: Attributes): HTMLElement;
export function setPressed(node: Element, on: unknown): void;
export function keep(node: Element, data: unknown, build: () => Child): void;
export function select<Value extends string>(
  options: [Value, string][],
  value: Value,
  onchange: (value: Value) => void,
  attributes?: Attributes,
): HTMLElement;
