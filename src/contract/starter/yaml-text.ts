// The starting contract is mostly comments, some of them YAML, so it is written line by line.

const YAML_WORD = /^(?:y|n|yes|no|on|off|true|false|null)$/i;

/** One line that any YAML reader takes for this very text. */
export function scalar(text: string): string {
  if (/^[A-Za-z_][\w./-]*$/.test(text) && !YAML_WORD.test(text)) return text;
  return JSON.stringify(text).replace(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export const flowList = (items: readonly string[]): string => `[${items.map(scalar).join(', ')}]`;

export const indented = (spaces: number, lines: readonly string[]): string[] =>
  lines.map((line) => line && ' '.repeat(spaces) + line);

/** Lines that an editor's "toggle comment" switches on. */
export const switchedOff = (lines: readonly string[]): string[] => lines.map((line) => `# ${line}`);
