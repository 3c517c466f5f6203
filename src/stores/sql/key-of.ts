import { hash } from 'node:crypto';

const LONGEST_PLAIN_KEY = 256;

/**
 * Any string as an indexed column's value. An ordinary name is left as it is. PostgreSQL cannot store a NUL
 * or index a long value, and UTF-8 would make all lone surrogates equal, and so two tenants one.
 */
export function keyOf(text: string): string {
  const escaped = JSON.stringify(text).slice(1, -1);
  // No escaped string begins with `\h`.
  return escaped.length <= LONGEST_PLAIN_KEY ? escaped : `\\h${hash('sha256', escaped)}`;
}

/** The name behind a key. One that was too long to keep stays as its hash. */
export const textOfKey = (key: string): string => (key.startsWith('\\h') ? key : JSON.parse(`"${key}"`));

export const keyOrNull = (text: string | null | undefined): string | null =>
  typeof text === 'string' ? keyOf(text) : null;
