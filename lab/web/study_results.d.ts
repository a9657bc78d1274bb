/** An input bound to `record[key]`, which is null while the input is empty. */
export function studyNumber<Record>(
  record: Record,
  key: keyof Record,
  attributes: { [name: string]: string | number | null },
  changed?: () => void,
): HTMLElement;
export function studyTimeLeft(seconds: number | null): string;
