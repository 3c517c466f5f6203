import {
  boolean,
  type Cursor,
  checked,
  list,
  name,
  object,
  oneOf,
  quoted,
  record,
  required,
  type Shape,
} from '../../common/yaml/index.js';
import {
  type AccessSection,
  type Attribute,
  BUILT_IN_ATTRIBUTES,
  type CallersSection,
  MASK_NAMES,
  type MaskEntry,
  type RowEntry,
  splitColumn,
} from '../access-section.js';
import { names, nonEmpty, qualified, refusingEmpty, reportRepeats, unlessDefault } from './common.js';

const attribute: Shape<Attribute> = object({
  type: required(oneOf('text', 'integer', 'uuid'), 'A value of another type is refused.'),
  list: unlessDefault(boolean, 'A caller may have several values.', false),
  claim: unlessDefault(name, "Its place in a JWT, such as app.stores. By default, the attribute's name."),
});

const attributes = checked(record(attribute), (all, at) => {
  for (const key of Object.keys(all)) {
    if (BUILT_IN_ATTRIBUTES.includes(key)) at.fault(`:${key} is built in.`, 'Choose another name.', key);
    if (!/^[A-Za-z_]\w*$/.test(key))
      at.fault(`${quoted(key)} cannot follow a colon in SQL.`, 'Use ASCII letters, digits and _.', key);
  }
});

export const callers: Shape<CallersSection> = object({
  roles_claim: unlessDefault(name, 'The place of the roles in a JWT, such as realm_access.roles.', 'roles'),
  attributes: unlessDefault(attributes, 'All that a policy may ask about a caller, by name.'),
});

const table = qualified('schema.table');
const column = qualified('schema.table.column');

const through = checked(record(column), (pairs, at) => {
  const tables = new Set(Object.values(pairs).map((each) => splitColumn(each).table.toLowerCase()));
  if (tables.size === 0) at.fault('No column is given.', 'Write { column: schema.table.column }.');
  if (tables.size > 1)
    at.fault(
      'The pairs lead to different tables, so they are not one key.',
      'Give each table an entry of its own.',
    );
});

const rowEntry: Shape<RowEntry> = checked(
  object({
    table: required(table, 'The schema.table, or schema.* for the tables of a schema.'),
    column: unlessDefault(name, 'With schema.*: only the tables that have this column.'),
    roles: refusingEmpty(
      unlessDefault(
        nonEmpty(names, 'Name a role, or remove the key to grant the rows to every caller.'),
        'It applies to a caller with any of these. By default, to all.',
      ),
    ),
    where: refusingEmpty(unlessDefault(name, 'A condition in SQL. :name stands for an attribute.')),
    through: refusingEmpty(
      unlessDefault(through, 'From a column to the schema.table.column of a row that must be visible.'),
    ),
  }),
  (entry, at) => {
    if (entry.column !== undefined && !entry.table.endsWith('.*'))
      at.fault('column chooses among the tables of schema.*.', 'Remove it, or write schema.*.', 'column');
    if (entry.where === undefined && entry.through === undefined)
      at.fault(
        'The entry grants no rows.',
        'Add "where:" or "through:". For every row, write where: "TRUE".',
      );
  },
);

const maskName = oneOf(...MASK_NAMES);
const maskSql = object({ sql: required(name, "An expression on the table's columns.") });

const mask: Shape<MaskEntry['mask']> = {
  schema: { anyOf: [maskName.schema, maskSql.schema] },
  read: (node, at) => (node.kind === 'map' ? maskSql : maskName).read(node, at),
};

const masks: Shape<readonly MaskEntry[]> = checked(
  list(
    object({
      column: required(column, 'The schema.table.column to mask.'),
      mask: required(mask, 'What a query sees in its place.'),
      except_roles: unlessDefault(names, 'Callers with any of these see the stored value.'),
    }),
  ),
  (all, at) =>
    reportRepeats(
      all.map((each) => each.column.toLowerCase()),
      at,
      (index) => [index, 'column'],
    ),
);

export const access: Shape<AccessSection> = checked(
  object({
    rows: refusingEmpty(
      unlessDefault(
        nonEmpty(list(rowEntry), 'Add an entry, or remove the key to leave all rows open.'),
        'The rows that callers see. A table that none covers is closed, unless it is shared.',
      ),
    ),
    shared: unlessDefault(list(table), 'Tables and views whose rows every caller sees.'),
    masks: refusingEmpty(unlessDefault(masks, 'Columns whose values a query sees only masked.')),
  }),
  ({ rows = [], shared = [] }, at) => {
    const covered = new Set(rows.map((entry) => entry.table.toLowerCase()));
    for (const [index, each] of shared.entries())
      if (!each.endsWith('.*') && covered.has(each.toLowerCase()))
        at.fault(`${each} is shared, and has an entry under rows too.`, 'Remove one.', 'shared', index);
    reportCycle(rows, at);
  },
);

function reportCycle(rows: readonly RowEntry[], at: Cursor): void {
  const steps = new Map<string, { readonly index: number; readonly to: string }[]>();
  for (const [index, { table: from, through: pairs = {} }] of rows.entries()) {
    const [target] = Object.values(pairs);
    if (target === undefined) continue;
    const key = from.toLowerCase();
    steps.set(key, [...(steps.get(key) ?? []), { index, to: splitColumn(target).table.toLowerCase() }]);
  }
  const done = new Set<string>();
  const visit = (path: readonly string[], from: string): void => {
    if (done.has(from)) return;
    const chain = [...path, from];
    for (const { index, to } of steps.get(from) ?? [])
      if (!chain.includes(to)) visit(chain, to);
      else {
        const circle = [...chain.slice(chain.indexOf(to)), to].join(' → ');
        at.fault(`The chain is a cycle: ${circle}.`, 'End it at a table with "where:".', 'rows', index);
      }
    done.add(from);
  };
  for (const from of steps.keys()) visit([], from);
}
