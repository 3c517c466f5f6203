import { fullName } from '../../sql/catalog.js';
import type { Closed } from './closed.js';
import type { OutlineTable } from './outline.js';
import { looksSecret, wordsOf } from './sensitive-columns.js';
import { flowList, scalar } from './yaml-text.js';

const MOST_FIELDS = 3;
const ADDRESS_PART = /address|street|city|postal|zip/i;
const OFTEN_CORRECTED = new RegExp(`${ADDRESS_PART.source}|status|note`, 'i');
const ABOUT_PEOPLE = /customer|client|contact|account/i;

/** The lines of a `writes` block that works on one of these tables, or none if no table can take an update. */
export function exampleWrite({ allowed: tables, blocked }: Closed): string[] {
  const [best] = tables
    .map((table) => ({ table, fields: correctableColumns(table, blocked.get(table) ?? []) }))
    .filter(({ fields }) => fields.length > 0)
    .sort((a, b) => appeal(b.table, b.fields) - appeal(a.table, a.fields));
  if (!best) return [];
  const { table, fields } = best;
  return [
    'writes:',
    `  - name: ${scalar(['update', ...wordsOf(table.name)].join('_').slice(0, 64))}`,
    `    description: ${scalar(`Correct one row of ${table.name}.`)}`,
    `    table: ${scalar(fullName(table))}`,
    '    operation: update',
    `    key: ${flowList(table.primaryKey)}`,
    '    fields:',
    ...fields.map((field) => {
      const copies = copiesOf(field, table, tables, blocked);
      return `      ${scalar(field)}: ${copies.length > 0 ? `{ evidence_from: ${flowList(copies)} }` : '{}'}`;
    }),
    '    review: { expires_in: 1d }',
  ];
}

/** Columns such as an invoice's `BillingCity`, which an agent could cite for its customer's `City`. */
function copiesOf(
  field: string,
  table: OutlineTable,
  tables: readonly OutlineTable[],
  blocked: Closed['blocked'],
): string[] {
  if (!ADDRESS_PART.test(field)) return [];
  const ending = ` ${wordsOf(field).join(' ')}`;
  return tables
    .filter(({ foreignKeys }) =>
      foreignKeys.some(({ references }) => fullName(references) === fullName(table)),
    )
    .flatMap((child) =>
      child.columns
        .filter(({ name }) => wordsOf(name).join(' ').endsWith(ending) && !blocked.get(child)?.includes(name))
        .map(({ name }) => `${fullName(child)}.${name}`),
    );
}

function appeal(table: OutlineTable, fields: readonly string[]): number {
  return (
    fields.filter((field) => OFTEN_CORRECTED.test(field)).length +
    (ABOUT_PEOPLE.test(table.name) ? MOST_FIELDS : 0)
  );
}

/** None is a key or blocked. A table with secrets is a table of accounts, where a change can grant access. */
function correctableColumns(table: OutlineTable, blocked: readonly string[]): string[] {
  const { live, primaryKey } = table;
  if (blocked.some(looksSecret)) return [];
  if (live?.kind !== 'table' || !live.transactional || fullName(table).split('.').length > 2) return [];
  if (primaryKey.length === 0 || primaryKey.some((column) => blocked.includes(column))) return [];
  const spared = new Set([
    ...blocked,
    ...primaryKey,
    ...live.uniqueKeys.flat(),
    ...live.foreignKeys.flatMap((key) => key.columns),
  ]);
  return live.columns
    .filter(
      ({ name, type, generated }) =>
        !spared.has(name) && !generated && type.family !== 'binary' && type.family !== 'other',
    )
    .map(({ name }) => name)
    .sort((a, b) => Number(OFTEN_CORRECTED.test(b)) - Number(OFTEN_CORRECTED.test(a)))
    .slice(0, MOST_FIELDS);
}
