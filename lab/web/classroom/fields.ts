// The plain controls of a class's forms, which hold what is typed until it is sent.
import { type Child, el } from "../dom.js";
import type { Choices } from "./parts.ts";

const LONGEST_MESSAGE = 500;

export function field(label: string, control: HTMLElement): HTMLElement {
  control.setAttribute("aria-label", label);
  return el("label.class-field", {}, el("span", {}, label), control);
}

export function choice(choices: Choices, onchange = () => {}): HTMLSelectElement {
  const options = choices.map(([value, label]) => el("option", { value }, label));
  return el("select", { onchange }, options) as HTMLSelectElement;
}

export function messageBox(label: string): HTMLTextAreaElement {
  const looks = {
    rows: 2,
    maxlength: LONGEST_MESSAGE,
    required: true,
    placeholder: label,
    "aria-label": label,
  };
  return el("textarea", looks) as HTMLTextAreaElement;
}

export function submitButton(label: string): HTMLElement {
  return el("button.button", { type: "submit" }, label);
}

/** The browser checks its fields before `submit` is called. */
export function classForm(submit: () => void, ...children: Child[]): HTMLElement {
  const form = el("form.class-form", {}, children);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return form;
}
