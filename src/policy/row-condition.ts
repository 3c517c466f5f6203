// Puts a caller's values into the conditions that a table's standing calls for.
import { UNKNOWN_TYPE } from '../sql/bind/column-types.js';
import { couldBeView, type TableName } from '../sql/catalog.js';
import * as build from '../sql/syntax/build.js';
import type { Expr } from '../sql/syntax/tree.js';
import type { Caller } from './caller.js';
import type { BoundEntry } from './compile/bind-entries.js';
import type { Compiled } from './compile/compile.js';
import type { Fragment } from './compile/fragment.js';
import type { Hole } from './compile/holes.js';
import type { Standing } from './decide/standings.js';
import { listedValues, valuesOf } from './decide/standpoint.js';
import { type FilterTerm, hidesRows } from './decide/terms.js';
import { comparesLoosely } from './exact-text.js';
import { constantComparesSafely } from './failure/comparable.js';
import { filterLiteral } from './filter-literal.js';
import { columnOfRow, scanOf } from './names.js';
import type { Route, RowCondition, TablePolicy } from './table-policy.js';

const NEVER = build.binary('=', build.literal('number', '1'), build.literal('number', '0'));

const NO_ROWS: RowCondition = {
  condition: NEVER,
  columns: [],
  tables: [],
  listedValues: new Map(),
  fixedValues: new Map(),
  canFail: false,
  routes: [],
  besidesRoutes: NEVER,
};

export interface RowContext {
  readonly compiled: Compiled;
  readonly caller: Caller;
  policyOf(table: TableName): TablePolicy;
}

export function rowConditionOf(
  context: RowContext,
  table: TableName,
  standing: Standing,
): RowCondition | null {
  if (standing.closure) return NO_ROWS;
  const { compiled, caller, policyOf } = context;
  const { grants } = standing;
  const pins = standing.filters.filter(hidesRows);
  if (!grants && pins.length === 0) return null;
  const pinned = pins.map((pin) => pinCondition(context, table, pin));
  const granted = grants?.map((entry) => entryCondition(context, compiled.aliasOf(table), entry));
  const entries = grants ?? [];
  const listed = heldValues(caller, entries, pins);
  const fixedValues = new Map<string, string>();
  for (const [column, [value, second]] of listed)
    if (value !== undefined && second === undefined) fixedValues.set(column, value);
  const stored = compiled.tables.stored(table);
  const columns = new Set([
    ...pins.map(({ column }) => column),
    ...entries.flatMap(({ where, route }) => [
      ...(where?.columns ?? []),
      ...(route?.pairs.map(({ column }) => column) ?? []),
    ]),
  ]);
  return {
    condition: build.joined('AND', granted ? [build.joined('OR', granted), ...pinned] : pinned),
    columns: [...columns],
    tables: entries.flatMap(({ where, route }) => [
      ...(where?.tables ?? []),
      ...(route ? [route.table, ...(policyOf(route.table).rows?.tables ?? [])] : []),
    ]),
    listedValues: listed,
    fixedValues,
    canFail:
      couldBeView(stored) ||
      pins.some((pin) => stored?.columns.some(({ name, expression }) => name === pin.column && expression)) ||
      entries.some(
        ({ where, route }) =>
          where?.canFail || (route && (route.canFail || policyOf(route.table).rows?.canFail)),
      ),
    routes: entries.flatMap(({ where, route }) => (route && (!where || where.isTrue) ? [route] : [])),
    besidesRoutes: pinned.length > 0 ? build.joined('AND', pinned) : null,
  };
}

/** Entries grant their union, so each must hold the column. A rule then narrows that. */
function heldValues(
  caller: Caller,
  entries: readonly BoundEntry[],
  pins: readonly FilterTerm[],
): Map<string, readonly string[]> {
  const held = new Map<string, readonly string[]>();
  for (const column of entries[0]?.where?.heldTo.keys() ?? []) {
    const attributes = entries.flatMap(({ where }) => where?.heldTo.get(column) ?? []);
    if (attributes.length === entries.length)
      held.set(column, [...new Set(attributes.flatMap((name) => valuesOf(caller, name, 'text')))]);
  }
  for (const { rule, column } of pins) {
    const values = (listedValues(rule, caller) ?? []).map(String);
    const earlier = held.get(column);
    if (!earlier || values.length < earlier.length) held.set(column, values);
  }
  return held;
}

function entryCondition(context: RowContext, alias: string, { where, route }: BoundEntry): Expr {
  return build.joined('AND', [
    ...(where ? [filled(where, context.caller)] : []),
    ...(route ? [routeCondition(context, alias, route)] : []),
  ]);
}

export function filled({ words, holes }: Fragment, caller: Caller): Expr {
  return build.construct(
    'special',
    words,
    holes.map((hole) => valuesFor(hole, caller)),
    0,
  );
}

function valuesFor({ attribute, type, form, members, eitherCase }: Hole, caller: Caller): Expr {
  const given = valuesOf(caller, attribute, type).filter((value) => !members || members.includes(value));
  const spellings = eitherCase ? given.flatMap((value) => [value, value.toUpperCase()]) : given;
  const values = spellings.map((value) =>
    build.applied(form, build.literal(type === 'integer' ? 'number' : 'string', value)),
  );
  return build.listConstruct(
    'special',
    '',
    values.length > 0 ? values : [build.literal('null', 'NULL')],
    '',
    0,
  );
}

/** The row refers to one of the caller's rows of the route's table. */
function routeCondition({ compiled, policyOf }: RowContext, alias: string, { table, pairs }: Route): Expr {
  const { schema } = compiled;
  const parent = policyOf(table);
  const from = scanOf(schema, table, parent.alias);
  const sides = pairs.map(({ column, target, loose }) => ({
    own: columnOfRow(alias, column),
    other: columnOfRow(parent.alias, target),
    loose,
  }));
  const visible = parent.rows?.condition ?? null;
  const [only, another] = sides;
  if (only && !another && !only.loose)
    return build.subquery('in', build.selectFrom([build.selectItem(only.other)], from, visible), 0, only.own);
  const exact = (expr: Expr): Expr => build.applied(schema.spec.policy.exactText, expr);
  const equalities = sides.flatMap(({ own, other, loose }) => [
    build.binary('=', other, own),
    ...(loose ? [build.binary('=', exact(other), exact(own))] : []),
  ]);
  const where = build.joined('AND', visible ? [...equalities, visible] : equalities);
  return build.subquery(
    'exists',
    build.selectFrom([build.selectItem(build.literal('number', '1'))], from, where),
    0,
  );
}

/** A `required_filter_values` rule. The plain comparison stays beside the exact one, for the index. */
function pinCondition(
  { compiled, caller }: RowContext,
  table: TableName,
  { rule, column }: FilterTerm,
): Expr {
  const { schema, tables } = compiled;
  const stored = tables.stored(table);
  const type = stored ? stored.columns.find(({ name }) => name === column)?.type : UNKNOWN_TYPE;
  if (!type) return NEVER;
  const { policy: forms, names } = schema.spec;
  // One value that such a column cannot hold would fail every query.
  const isChecked = type.family === 'enum' || type.family === 'uuid';
  const values = (listedValues(rule, caller) ?? [])
    .flatMap((value) => filterLiteral(value, type) ?? [])
    .filter((value) => !isChecked || constantComparesSafely(value, type, forms))
    .map((value) => (isString(value) ? build.applied(forms.stringAs(type.family), value) : value));
  if (values.length === 0) return NEVER;
  const ref = columnOfRow(compiled.aliasOf(table), stored ? column : names.unquotedSpelling(column));
  const plain = build.inList(ref, values);
  const isText =
    type.family === 'text' || type.family === 'enum' || (type.name === '' && values.every(isString));
  if (!isText || !comparesLoosely(schema, type, stored?.kind === 'view')) return plain;
  const exact = (expr: Expr): Expr => build.applied(forms.exactText, expr);
  return build.joined('AND', [plain, build.inList(exact(ref), values.map(exact))]);
}

const isString = (expr: Expr): boolean => expr.kind === 'literal' && expr.type === 'string';
