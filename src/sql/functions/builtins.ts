// Which built-in functions are safe. One that reads files, settings, catalogs or statistics, runs other SQL,
// sleeps, locks or changes state is in no list.

import type { Dialect } from '../dialect.js';
import { dialectSpec } from '../dialects/index.js';
import type { Functions } from '../dialects/questions/functions.js';
import type { Call } from '../syntax/tree.js';
import { wordSet } from '../word-set.js';
import type { FunctionInfo, FunctionLists, TableFunctionInfo } from './function-info.js';

export { clockRead } from './clock-read.js';
export { fieldCallsFunction } from './field-calls.js';

const SCALAR: FunctionInfo = { aggregate: false, setReturning: false, volatile: false };
const KINDS = {
  scalar: SCALAR,
  aggregate: { ...SCALAR, aggregate: true },
  volatile: { ...SCALAR, volatile: true },
  setReturning: { ...SCALAR, setReturning: true },
} as const;

/** In FROM, PostgreSQL names their columns after a row's fields, or after another function. */
const NAMES_NO_COLUMN = wordSet('coalesce greatest least nullif lower upper trim');

interface Index {
  readonly functions: Map<string, FunctionInfo>;
  readonly tables: Map<string, TableFunctionInfo>;
}

const indexes = new Map<Dialect, Index>();

function indexOf(dialect: Dialect): Index {
  let index = indexes.get(dialect);
  if (!index) {
    index = buildIndex(dialectSpec(dialect).functions.safe);
    indexes.set(dialect, index);
  }
  return index;
}

function buildIndex(lists: FunctionLists): Index {
  const index: Index = { functions: new Map(), tables: new Map() };
  for (const kind of ['scalar', 'aggregate', 'volatile', 'setReturning'] as const) {
    for (const name of wordSet(lists[kind])) index.functions.set(name, KINDS[kind]);
  }
  for (const [names, description] of Object.entries(lists.table)) {
    const all = [...wordSet(description.replace('=', ''))];
    const columns = description === '?' ? null : all.filter((name) => !name.startsWith('-'));
    const hiddenColumns = all.filter((name) => name.startsWith('-')).map((name) => name.slice(1));
    for (const name of wordSet(names))
      index.tables.set(name, { columns, hiddenColumns, scalar: description.startsWith('=') });
  }
  return index;
}

/** The call's name as the lists spell it. */
function listedName({ qualifier, name }: Call, functions: Functions): string {
  const own = !functions.namesAreUpperCase
    ? name.key
    : name.key === name.key.toUpperCase()
      ? name.key.toLowerCase()
      : '';
  if (qualifier.length === 0) return own;
  const prefix = qualifier.map(({ key }) => key).join('.');
  return (functions.builtinQualifiers.get(prefix) ?? `${prefix}.`) + own;
}

export const builtinFunctionNamed = (name: string, dialect: Dialect): FunctionInfo | undefined =>
  indexOf(dialect).functions.get(name);

/** Undefined unless the call is to a built-in function that is safe with these arguments. */
export function builtinFunction(call: Call, dialect: Dialect): FunctionInfo | undefined {
  const { functions } = dialectSpec(dialect);
  const name = listedName(call, functions);
  if (functions.callAggregateByName.has(name)) {
    const [list, callee] = call.args;
    // An unpacked list of columns would move the name to another position.
    const isNamed =
      callee?.kind === 'literal' &&
      list?.kind !== 'columns' &&
      !(list?.kind === 'call' && list.name.key === 'unpack');
    return isNamed && builtinFunctionNamed(callee.value.toLowerCase(), dialect)?.aggregate
      ? SCALAR
      : undefined;
  }
  if (functions.minAndMaxCanBeScalar && call.args.length > 1 && (name === 'min' || name === 'max'))
    return SCALAR;
  const info = builtinFunctionNamed(name, dialect);
  return info && call.withinGroup ? KINDS.aggregate : info;
}

/** Undefined unless the call is to a built-in function that is safe in a FROM clause. */
export function builtinTableFunction(call: Call, dialect: Dialect): TableFunctionInfo | undefined {
  const { functions } = dialectSpec(dialect);
  const name = listedName(call, functions);
  const listed = indexOf(dialect).tables.get(name);
  if (listed) return name === 'unnest' ? { ...listed, scalar: call.args.length === 1 } : listed;
  const info = functions.anyCanStandInFrom ? builtinFunctionNamed(name, dialect) : undefined;
  if (!info || info.aggregate) return undefined;
  return { columns: NAMES_NO_COLUMN.has(name) ? null : [name], hiddenColumns: [], scalar: true };
}
