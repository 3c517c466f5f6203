import type { Dialect } from '../dialect.js';

const BACKSLASH_ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\0': '\\0' };

const backslashed = (character: string): string => BACKSLASH_ESCAPES[character] ?? `\\${character}`;

const enclose = (text: string, quote: string): string =>
  quote + (text.includes(quote) ? text.replaceAll(quote, quote + quote) : text) + quote;

/** Quotes a name that is spelt as the database stores it. */
export function quoteName(name: string, dialect: Dialect): string {
  if (dialect === 'bigquery') return `\`${name.replace(/[\\`\n\r]/g, backslashed)}\``;
  return enclose(name, dialect === 'mysql' ? '`' : '"');
}

export function quoteString(value: string, dialect: Dialect): string {
  switch (dialect) {
    case 'bigquery':
      return `'${value.replace(/[\\'\n\r]/g, backslashed).replaceAll('\0', '\\x00')}'`;
    case 'mysql':
    case 'snowflake':
      return enclose(value.replace(/[\\\0]/g, backslashed), "'");
    case 'postgres':
      // An E string means the same whatever `standard_conforming_strings` is.
      return value.includes('\\') ? `E${enclose(value.replaceAll('\\', '\\\\'), "'")}` : enclose(value, "'");
    default:
      return enclose(value, "'");
  }
}
