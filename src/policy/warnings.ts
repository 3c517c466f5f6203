import { formatFault } from '../common/yaml/index.js';
import type { Compiled } from './compile/compile.js';
import { closes } from './decide/standings.js';
import { suggestedLines } from './suggest.js';

const LENIENT =
  "Lenient mode is on: an unlisted principal passes required_filter_values, an anonymous caller skips scoped rules, and one table's required_filter covers the tables joined to it.";

const MOST_LINES = 40;

function passesOverTables({ tables }: Compiled, schema: string): boolean {
  const doubtful = tables.named(`${schema}.*`).filter((table) => tables.stored(table)?.mayBeView);
  const granted = doubtful.length > 0 ? tables.granted(() => true) : null;
  return doubtful.some((table) => !granted?.has(table));
}

/** What is likely a mistake in how a contract meets its database. */
export function policyWarnings(compiled: Compiled): string[] {
  const { contract, schema: known, tables, lenient, breakages } = compiled;
  const groups = contract.semantic.allowed_tables;
  const warnings = lenient ? [LENIENT] : [];
  if (groups.length === 0) warnings.push('allowed_tables is empty, so no table can be read.');
  for (const { schema, tables: names } of groups)
    for (const name of names) {
      if (name === '*' && !known.catalog)
        warnings.push(`The wildcard of schema ${schema} matches nothing without a database.`);
      else if (name === '*' && passesOverTables(compiled, schema))
        warnings.push(
          `The wildcard of schema ${schema} opens no table that could be a view of hidden data, and this database does not say which are views. List the tables by name.`,
        );
      else if (name !== '*' && !tables.find({ schema, name }))
        warnings.push(`Allowed table ${schema}.${name} is not in the database.`);
    }
  warnings.push(...breakages.filter((each) => !closes(each)).map(({ fault }) => formatFault(fault)));
  const lines = suggestedLines(compiled);
  if (lines.length > 0)
    warnings.push(
      [
        'Some allowed tables are closed, because the contract does not say which of their rows a caller sees. Check these lines, and add them to it:',
        ...lines.slice(0, MOST_LINES),
        ...(lines.length > MOST_LINES ? ['  # "countersign access --suggest" prints them all.'] : []),
      ].join('\n'),
    );
  return [...new Set(warnings)];
}
