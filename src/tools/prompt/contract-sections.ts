import { groupBy } from '../../common/collections.js';
import type { PromptView } from './prompt-view.js';
import { element, hint, inline, section } from './xml.js';

const MOST_LISTED = 100;

const FILTERED =
  "Some tables hold only your own rows, and a reply's `filtered` names those that it read. Say so when a total could be taken for everyone's.";
const UNTIL_EXECUTED =
  'A write tool only proposes a change. Never say that a change is made until get_write_status says executed.';
const MASKED = 'Some columns are masked, in filters and joins too. describe_table says which.';

/** The first lines, and how many more there are. */
function bounded(lines: readonly string[], what: string): readonly string[] {
  return lines.length > MOST_LISTED
    ? [...lines.slice(0, MOST_LISTED), `and ${lines.length - MOST_LISTED} more ${what}`]
    : lines;
}

export function tableSection({ tables, schemas: described }: PromptView, most: number): string[] {
  const schemas = bounded(
    described.map(({ name, preferred, description }) =>
      element('schema', '', { name, preferred, description }),
    ),
    'schemas',
  );
  if (tables.length === 0) return section('allowed_tables', ['You may read no table.']);
  if (tables.length <= most)
    return section('allowed_tables', [
      ...schemas,
      ...tables.map(({ schema, name }) => `- ${inline(`${schema}.${name}`)}`),
    ]);
  const counts = Array.from(
    groupBy(tables, ({ schema }) => [schema.toLowerCase()]).values(),
    (group) => `- ${inline(group[0]?.schema ?? '')}: ${group.length} tables`,
  );
  return section('allowed_tables', [
    ...schemas,
    ...bounded(counts, 'schemas'),
    hint(`The ${tables.length} tables are not named here: call list_tables.`),
  ]);
}

export function limitSection({ limits }: PromptView): string[] {
  return section(
    'resource_limits',
    Object.entries(limits).map(([key, value]) => element(key, String(value))),
  );
}

export function constraintSection(view: PromptView): string[] {
  const forbidden = view.forbiddenOperations;
  const rules = (enforcement: 'block' | 'warn', heading: string): readonly string[] => {
    const lines = view.rules.filter((rule) => rule.enforcement === enforcement).map(ruleLine);
    return lines.length === 0 ? [] : [heading, ...bounded(lines, 'rules: inspect_query checks them all')];
  };
  return section('constraints', [
    ...(view.writes.length > 0 ? [UNTIL_EXECUTED] : []),
    ...(forbidden.length > 0 ? [`Forbidden operations: ${inline(forbidden.join(', '))}`] : []),
    ...(view.filteredTables.length > 0 ? [FILTERED] : []),
    ...(view.maskedTables.length > 0 ? [MASKED] : []),
    ...rules('block', 'A query that breaks one of these rules is blocked:'),
    ...rules('warn', 'A query that breaks one of these rules gets a warning:'),
  ]);
}

function ruleLine({ name, description, ownValues }: PromptView['rules'][number]): string {
  const line = `- [${inline(name)}] ${inline(description)}`;
  if (!ownValues) return line;
  const { column, literals } = ownValues;
  return `${line} (your values of ${inline(`${column}: ${bounded(literals, 'values').join(', ')}`)})`;
}

export function writeSection({ writes }: PromptView): string[] {
  const lines = writes.map(({ tool, description, steps, maxRows }) =>
    element('write', inline(description ?? ''), {
      tool,
      operation: steps.map(({ operation }) => operation).join(', '),
      table: steps.map(({ table }) => table).join(', '),
      max_rows: maxRows,
    }),
  );
  if (lines.length === 0) return [];
  return section('declared_writes', [
    ...bounded(lines, 'writes'),
    hint(
      'SQL cannot change data; these tools propose a change, which runs only once it is approved. Cite a query in ' +
        '`evidence` for each value that you read.',
    ),
  ]);
}
