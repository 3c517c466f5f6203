import type { Contract, Enforcement, Rule } from '../../contract/contract.js';
import { stepsOf } from '../../contract/declared-write.js';
import type { Access } from '../../policy/access.js';
import { inScope } from '../../policy/caller.js';
import { groupBy, uniqueBy, whenSet } from '../../semantic/collections.js';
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

export function tableSection(contract: Contract, access: Access, most: number): string[] {
  const { caller } = access;
  const tables = access.tables.filter((table) => !access.isPartOfReadable(table));
  const bySchema = groupBy(tables, ({ schema }) => [schema.toLowerCase()]);
  const described = contract.semantic.allowed_tables
    .filter(
      (entry) =>
        (entry.preferred || entry.description) &&
        inScope(entry, caller) &&
        bySchema.has(entry.schema.toLowerCase()),
    )
    .map(({ schema, preferred, description }) =>
      element('schema', '', { name: schema, preferred, description }),
    );
  const schemas = bounded(
    uniqueBy(described, (line) => line),
    'schemas',
  );
  if (tables.length === 0) return section('allowed_tables', ['You may read no table.']);
  if (tables.length <= most)
    return section('allowed_tables', [
      ...schemas,
      ...tables.map(({ schema, name }) => `- ${inline(`${schema}.${name}`)}`),
    ]);
  const counts = Array.from(
    bySchema.values(),
    (group) => `- ${inline(group[0]?.schema ?? '')}: ${group.length} tables`,
  );
  return section('allowed_tables', [
    ...schemas,
    ...bounded(counts, 'schemas'),
    hint(`The ${tables.length} tables are not named here: call list_tables.`),
  ]);
}

/** Only the limits that can apply. No engine estimates a cost. */
export function limitSection({ resources, temporal }: Contract, countsTokens: boolean): string[] {
  const idle = { cost_limit_usd: null, ...(!countsTokens && { token_budget: null }) };
  const limits = Object.entries(whenSet<number | null>({ ...resources, ...temporal, ...idle }));
  return section(
    'resource_limits',
    limits.map(([key, value]) => element(key, String(value))),
  );
}

export function constraintSection(contract: Contract, access: Access): string[] {
  const forbidden = contract.semantic.forbidden_operations;
  const rules = (enforcement: Enforcement, heading: string): readonly string[] => {
    const lines = access.rules
      .filter((rule) => rule.enforcement === enforcement)
      .map((rule) => ruleLine(rule, access));
    return lines.length === 0 ? [] : [heading, ...bounded(lines, 'rules: inspect_query checks them all')];
  };
  return section('constraints', [
    ...(contract.writes.some((write) => inScope(write, access.caller)) ? [UNTIL_EXECUTED] : []),
    ...(forbidden.length > 0 ? [`Forbidden operations: ${inline(forbidden.join(', '))}`] : []),
    ...(access.tables.some((table) => access.isFiltered(table)) ? [FILTERED] : []),
    ...(access.tables.some((table) => access.hasMasks(table)) ? [MASKED] : []),
    ...rules('block', 'A query that breaks one of these rules is blocked:'),
    ...rules('warn', 'A query that breaks one of these rules gets a warning:'),
  ]);
}

function ruleLine({ name, description, query_check }: Rule, { caller }: Access): string {
  const { principal } = caller;
  const line = `- [${inline(name)}] ${inline(description)}`;
  const filter = query_check?.required_filter_values;
  const values = principal === null ? undefined : filter?.values_by_principal[principal];
  if (!filter || !values) return line;
  const literals = values.map((value) =>
    typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : String(value),
  );
  return `${line} (your values of ${inline(`${filter.column}: ${bounded(literals, 'values').join(', ')}`)})`;
}

export function writeSection({ writes }: Contract, { caller }: Access): string[] {
  const lines = writes
    .filter((write) => inScope(write, caller))
    .map((write) => {
      const steps = stepsOf(write);
      return element('write', inline(write.description ?? ''), {
        tool: write.name,
        operation: steps.map(({ operation }) => operation).join(', '),
        table: steps.map(({ table }) => table).join(', '),
        max_rows: write.max_rows ?? null,
      });
    });
  if (lines.length === 0) return [];
  return section('declared_writes', [
    ...bounded(lines, 'writes'),
    hint(
      'SQL cannot change data; these tools propose a change, which runs only once it is approved. Cite a query in ' +
        '`evidence` for each value that you read.',
    ),
  ]);
}
