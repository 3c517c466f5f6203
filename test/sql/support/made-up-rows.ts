// Rows for the corpora's schemas. Values come from the queries' own constants, so that filters find something.
import { quoteString } from '../../../src/sql/print/quote.js';

export interface TableShape {
  readonly name: string;
  readonly columns: readonly { readonly name: string; readonly type: string }[];
}

const CONSTANT = /'[^']*'|"[^"]*"|\b\d+(?:\.\d+)?\b/g;
const COMPARISON =
  /(\w+)\s*(?:[<>!]?=|<>|[<>]|\b(?:not\s+)?(?:like|between|in)\b)\s*(?:cast|date)?\s*(\([^()]*\)|'[^']*'|"[^"]*"|[\d.]+)/gi;

/** For each column name, the constants that the queries compare it with. */
function constantsByColumn(queries: readonly string[]) {
  const constants = new Map<string, string[]>();
  for (const [, column = '', values = ''] of queries.flatMap((sql) => [...sql.matchAll(COMPARISON)])) {
    if (/^\(\s*select/i.test(values)) continue;
    const found = (values.match(CONSTANT) ?? []).map((value) => value.replace(/^['"]|['"]$|%/g, ''));
    constants.set(column.toLowerCase(), [...(constants.get(column.toLowerCase()) ?? []), ...found]);
  }
  return constants;
}

function usualValues(type: string) {
  if (/date/i.test(type)) return ['1994-03-15', '1995-09-10', '1996-02-01', '2000-03-11'];
  return /char|text/i.test(type) ? ['a', 'b'] : ['1', '2', '3', '4', '5', '6'];
}

const fits = (value: string, type: string) =>
  /date/i.test(type)
    ? /^\d{4}-\d\d-\d\d$/.test(value)
    : /char|text/i.test(type) || /^\d{1,5}(\.\d+)?$/.test(value);

/** SQL that replaces each table's rows. The same arguments give the same rows. */
export function madeUpRows(tables: readonly TableShape[], queries: readonly string[], rowCount: number) {
  const constants = constantsByColumn(queries);
  let state = 1;
  const pick = (choices: readonly string[]) => {
    state = (state * 48271) % 2147483647;
    return choices[state % choices.length] ?? '';
  };
  return tables
    .map(({ name, columns }) => {
      const choices = columns.map(({ name, type }) => {
        const wanted = (constants.get(name.toLowerCase()) ?? []).filter(
          (value) => fits(value, type) && !(/decimal\(5/i.test(type) && Number(value) > 999),
        );
        return [...wanted, ...wanted, ...usualValues(type).slice(0, wanted.length > 0 ? 1 : undefined)];
      });
      const rows = Array.from(
        { length: rowCount },
        () => `(${choices.map((values) => quoteString(pick(values), 'sqlite')).join(', ')})`,
      );
      return `DELETE FROM "${name}"; INSERT INTO "${name}" VALUES ${rows.join(', ')};`;
    })
    .join('\n');
}
