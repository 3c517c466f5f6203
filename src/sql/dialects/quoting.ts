const BACKSLASH_ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\0': '\\0' };

export const backslashed = (character: string): string => BACKSLASH_ESCAPES[character] ?? `\\${character}`;

export const enclose = (text: string, quote: string): string =>
  quote + (text.includes(quote) ? text.replaceAll(quote, quote + quote) : text) + quote;
