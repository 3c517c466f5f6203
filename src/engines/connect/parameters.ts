import { UrlError } from './server-url.js';

/** The values that a parameter takes. */
export interface Takes {
  readonly pattern: RegExp;
  readonly inWords: string;
}

export interface UrlParameter {
  /** Any text, if it is left out. */
  readonly takes?: Takes;
  /** Other clients' names for it. */
  readonly also?: readonly string[];
  /** Gives the value where the URL has none. */
  readonly variable?: string;
}

export type Given<Table> = { readonly [Name in keyof Table]?: string };

export const oneOf = (...words: string[]): Takes => ({
  pattern: new RegExp(`^(?:${words.join('|').replaceAll('.', '\\.')})$`),
  inWords: words.join(', ').replace(/, ([^,]*)$/, ' or $1'),
});

export const WHOLE_NUMBER: Takes = { pattern: /^\d{1,10}$/, inWords: 'a whole number' };
export const COUNT: Takes = { pattern: /^[1-9]\d{0,8}$/, inWords: 'a number from 1 up' };
export const TRUE_OR_FALSE: Takes = { pattern: /^(?:true|false|1|0)$/i, inWords: 'true or false' };

export const isTrue = (value: string | undefined): boolean => /^(?:true|1)$/i.test(value ?? '');

export const notHonoured = (what: string): UrlError =>
  new UrlError(
    `has ${what}, which Countersign does not honour. Remove it: docs/connections.md lists what a URL may hold.`,
  );

/** The last value of each parameter, by the table's name for it. Whatever the table lacks is refused. */
export function readParameters<Table extends Record<string, UrlParameter>>(
  table: Table,
  pairs: readonly (readonly [name: string, value: string])[],
  fold: (name: string) => string = (name) => name,
): Given<Table> {
  const rows = Object.entries(table);
  const given: Record<string, string> = {};
  const take = ([name, { takes }]: [string, UrlParameter], value: string, source: string): void => {
    if (takes && !takes.pattern.test(value))
      throw new UrlError(`has a value of ${source} that is not honoured. It takes ${takes.inWords}.`);
    given[name] = value;
  };
  for (const [written, value] of pairs) {
    const row =
      rows.find(([name]) => name === written) ??
      rows.find(([name, { also = [] }]) => [name, ...also].map(fold).includes(fold(written)));
    if (!row) throw notHonoured(`the parameter "${written}"`);
    take(row, value, `"${written}"`);
  }
  for (const row of rows) {
    const [name, { variable }] = row;
    const value = variable && process.env[variable];
    if (value && !(name in given)) take(row, value, `"${name}", from ${variable},`);
  }
  return given as Given<Table>;
}
