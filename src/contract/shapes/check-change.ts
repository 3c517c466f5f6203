// What can be known of one step, or of a write that has none, without its database.
import { type Cursor, type Path, quoted, suggest } from '../../common/yaml/index.js';
import { LEDGER_TABLE } from '../../sql/catalog.js';
import type { Change, WriteField } from '../declared-write.js';
import { mapEntries, reportRepeats } from './common.js';

/** Gives the declared spelling of a field or key column, and reports a name that is neither. */
export type Resolve = (column: string, ...path: Path) => string;

export const columnsOf = ({ key, fields }: Pick<Change, 'key' | 'fields'>): string[] => [
  ...new Set([...key, ...Object.keys(fields)]),
];

/** Reports the faults, and returns the fields with every reference to a column spelt as it was declared. */
export function checkChange(change: Change, at: Cursor): Change['fields'] {
  reportRepeats(change.key, at, (index) => ['key', index]);
  if (change.table?.toLowerCase().endsWith(`.${LEDGER_TABLE}`))
    at.fault('This is the ledger that makes writes happen once.', 'Name a table of your own.', 'table');
  const isRead = (key: string): boolean => !at.file.isFaulty([...at.path, key]);
  const named = change.operation === 'call' ? 'procedure' : 'table';
  for (const key of [named, 'operation'] as const)
    if (change[key] === undefined && isRead(key))
      at.fault(`The key "${key}" is missing.`, `Add "${key}:".`, key);
  if (change.operation === 'call') checkCall(change, at);
  else if (isRead('operation')) checkOperation(change, at);

  const resolve = resolverFor(columnsOf(change), isRead('fields') && isRead('key'), at);
  const fields = mapEntries(change.fields, (column, field) => [
    column,
    checkField(column, field, resolve, at),
  ]);
  checkSourceCycles(fields, at);
  return fields;
}

/** Those of a change's keys that were given. */
export function keysGiven(change: Change): string[] {
  const { key, fields, cascade } = change;
  const plain = ['table', 'procedure', 'operation', 'may_leave', 'max_rows', 'only_if'] as const;
  return [
    ...plain.filter((name) => change[name] !== undefined),
    ...(key.length > 0 ? ['key'] : []),
    ...(Object.keys(fields).length > 0 ? ['fields'] : []),
    ...(cascade ? ['cascade'] : []),
  ];
}

function refuseInFields({ fields }: Change, key: 'relative' | 'generated', why: string, at: Cursor): void {
  for (const [column, field] of Object.entries(fields))
    if (field[key]) at.fault(why, `Remove "${key}".`, 'fields', column, key);
}

function checkCall(change: Change, at: Cursor): void {
  for (const key of keysGiven(change))
    if (!['procedure', 'operation', 'fields'].includes(key))
      at.fault(`A call has no ${key}.`, `Remove "${key}".`, key);
  refuseInFields(change, 'relative', 'An argument has no value to add to.', at);
  refuseInFields(change, 'generated', 'No trigger fills an argument.', at);
}

function checkOperation(change: Change, at: Cursor): void {
  const { operation, key, fields, cascade } = change;
  const columns = Object.keys(fields);
  if (change.procedure !== undefined)
    at.fault('Only a call has a procedure.', 'Write "operation: call", or remove it.', 'procedure');
  if (operation !== 'create' && key.length === 0)
    at.fault(
      `To ${operation} a row, a write needs its key.`,
      'Add the primary key, as in "key: [id]".',
      'key',
    );
  if (operation === 'delete' && columns.length > 0)
    at.fault('A delete sets no fields.', 'Remove "fields".', 'fields');
  if (operation !== 'delete' && columns.every((column) => fields[column]?.generated))
    at.fault(
      'The write sets no fields.',
      'List the columns that it may set, as in "fields: { city: {} }".',
      'fields',
    );
  if (operation === 'update')
    for (const column of key.filter((each) => Object.hasOwn(fields, each)))
      at.fault('An update cannot change its own key.', 'Remove the column from fields.', 'fields', column);
  if (operation !== 'create') return;
  if (cascade) at.fault('A new row cannot cascade.', 'Remove "cascade".', 'cascade');
  if (change.only_if !== undefined)
    at.fault('A new row is not there to be tested.', 'Remove "only_if", and bound its fields.', 'only_if');
  refuseInFields(change, 'relative', 'A new row has no value to add to.', at);
}

/** A column of a step may be named without it, if no other step has one so called. */
export function resolverFor(
  columns: readonly string[],
  areKnown: boolean,
  at: Cursor,
  inSteps = false,
): Resolve {
  return (column, ...path) => {
    if (columns.includes(column)) return column;
    const spellings = (each: string): string[] => [
      each,
      ...(inSteps ? [each.slice(each.indexOf('.') + 1)] : []),
    ];
    const [alike, another] = columns.filter((each) =>
      spellings(each.toLowerCase()).includes(column.toLowerCase()),
    );
    if (alike !== undefined && another === undefined) return alike;
    if (areKnown)
      at.fault(
        `${quoted(column)} is not a field or key column of this write.`,
        inSteps && another ? `Name its step, as in ${alike}.` : suggest(column, columns),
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

function checkSourceCycles(fields: Change['fields'], at: Cursor): void {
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
