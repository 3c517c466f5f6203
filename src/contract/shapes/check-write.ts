// All that can be known of a write without its database.
import { type Cursor, type Path, quoted, suggest } from '../../common/yaml/index.js';
import { LEDGER_TABLE } from '../../sql/catalog.js';
import type { DeclaredWrite, StandingOrder, WriteField } from '../declared-write.js';
import { onePrincipalList } from './common.js';

const MOST_COLUMNS = 2000;

/** Gives the declared spelling of a field or key column, and reports a name that is neither. */
type Resolve = (column: string, ...path: Path) => string;

/** Reports the write's faults, and returns it with every reference to a column spelt as it was declared. */
export function checkWrite(write: DeclaredWrite, at: Cursor): DeclaredWrite {
  if (write.key.length + Object.keys(write.fields).length > MOST_COLUMNS) {
    at.fault(`The write has more than ${MOST_COLUMNS} columns.`, 'Split it into several.', 'fields');
    return write;
  }
  onePrincipalList(write, at);
  reportRepeats(write.key, at, (index) => ['key', index]);
  reportRepeats(
    write.standing_orders.map(({ id }) => id),
    at,
    (index) => ['standing_orders', index, 'id'],
  );
  if (write.table.toLowerCase().endsWith(`.${LEDGER_TABLE}`))
    at.fault('This is the ledger that makes writes happen once.', 'Name a table of your own.', 'table');
  if (!at.file.isFaulty([...at.path, 'operation'])) checkOperation(write, at);

  const resolve = resolverFor(write, at);
  const fields = mapEntries(write.fields, (column, field) => [
    column,
    checkField(column, field, resolve, at),
  ]);
  checkSourceCycles(fields, at);
  const orders = write.standing_orders.map((order, index) =>
    checkOrder(order, ['standing_orders', index], resolve, at),
  );
  return { ...write, fields, standing_orders: orders };
}

export function reportRepeats(names: readonly string[], at: Cursor, pathOf: (index: number) => Path): void {
  const seen = new Set<string>();
  for (const [index, name] of names.entries()) {
    if (seen.has(name))
      at.fault(`${quoted(name)} is given twice.`, 'Remove or rename one.', ...pathOf(index));
    seen.add(name);
  }
}

function checkOperation({ operation, key, fields, cascade }: DeclaredWrite, at: Cursor): void {
  const columns = Object.keys(fields);
  if (operation !== 'create' && key.length === 0)
    at.fault(
      `To ${operation} a row, a write needs its key.`,
      'Add the primary key, as in "key: [id]".',
      'key',
    );
  if (operation === 'delete' && columns.length > 0)
    at.fault('A delete sets no fields.', 'Remove "fields".', 'fields');
  if (operation !== 'delete' && columns.length === 0)
    at.fault(
      'The write sets no fields.',
      'List the columns that it may set, as in "fields: { city: {} }".',
      'fields',
    );
  if (operation === 'create' && cascade)
    at.fault('A new row cannot cascade.', 'Remove "cascade".', 'cascade');
  if (operation === 'update')
    for (const column of key.filter((each) => Object.hasOwn(fields, each)))
      at.fault('An update cannot change its own key.', 'Remove the column from fields.', 'fields', column);
}

function resolverFor({ key, fields }: DeclaredWrite, at: Cursor): Resolve {
  const columns = [...new Set([...key, ...Object.keys(fields)])];
  const known = !at.file.isFaulty([...at.path, 'fields']) && !at.file.isFaulty([...at.path, 'key']);
  return (column, ...path) => {
    if (columns.includes(column)) return column;
    const [alike, another] = columns.filter((each) => each.toLowerCase() === column.toLowerCase());
    if (alike !== undefined && another === undefined) return alike;
    if (known)
      at.fault(
        `${quoted(column)} is not a field or key column of this write.`,
        suggest(column, columns),
        ...path,
      );
    return column;
  };
}

function checkField(column: string, field: WriteField, resolve: Resolve, at: Cursor): WriteField {
  const { source } = field;
  if (!source) {
    if (field.require_evidence && field.evidence_from?.length === 0)
      at.fault(
        'Evidence is required, but no column may give it.',
        'List a column, or remove the key.',
        'fields',
        column,
        'evidence_from',
      );
    return field;
  }
  const path = ['fields', column, 'source', 'match'];
  if (Object.keys(source.match).length === 0)
    at.fault(
      'Nothing says which row of the source to read.',
      'Add a pair such as { id: order_id }.',
      ...path,
    );
  const match = mapEntries(source.match, (theirs, ours) => [theirs, resolve(ours, ...path, theirs)]);
  return { ...field, source: { ...source, match } };
}

function checkSourceCycles(fields: DeclaredWrite['fields'], at: Cursor): void {
  const state = new Map<string, 'open' | 'done'>();
  const visit = (column: string): void => {
    if (state.get(column) === 'open') {
      const remedy = 'Match on a key column or another field.';
      at.fault(
        `Looking ${quoted(column)} up needs its own value.`,
        remedy,
        'fields',
        column,
        'source',
        'match',
      );
    }
    if (state.has(column)) return;
    state.set(column, 'open');
    for (const needed of Object.values(fields[column]?.source?.match ?? {})) visit(needed);
    state.set(column, 'done');
  };
  for (const column of Object.keys(fields)) visit(column);
}

function checkOrder(order: StandingOrder, path: Path, resolve: Resolve, at: Cursor): StandingOrder {
  const written = Object.keys(order.when);
  const columns = written.map((column) => resolve(column, ...path, 'when', column));
  reportRepeats(columns, at, (index) => [...path, 'when', written[index] ?? '']);
  const when = mapEntries(order.when, (name, condition) => [resolve(name, ...path, 'when', name), condition]);
  const oncePer = order.once_per.map((column, index) => resolve(column, ...path, 'once_per', index));
  reportRepeats(oncePer, at, (index) => [...path, 'once_per', index]);
  return { ...order, when, once_per: oncePer };
}

function mapEntries<T>(
  map: Readonly<Record<string, T>>,
  change: (key: string, value: T) => [string, T],
): Record<string, T> {
  return Object.setPrototypeOf(
    Object.fromEntries(Object.entries(map).map(([key, value]) => change(key, value))),
    null,
  );
}
