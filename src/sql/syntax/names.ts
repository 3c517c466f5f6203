import type { Dialect } from '../dialect.js';
import { dialectSpec } from '../dialects/index.js';
import type { Expr, QueryBody, SelectItem } from './tree.js';

/** A constant that MySQL makes a name of unchanged, but for its leading spaces. */
const MYSQL_KEPT_TEXT = /^[^\p{Cc}\u{10000}-\u{10ffff}]{0,64}$/u;

/** The form in which the engine compares a column's or an alias's name. */
export const nameKey = (name: string, dialect: Dialect): string => dialectSpec(dialect).names.key(name);

export const withoutCollation = (expr: Expr): Expr =>
  expr.kind === 'construct' && expr.form === 'collate' && expr.operands[0]
    ? withoutCollation(expr.operands[0])
    : expr;

/** The name of an item's output column. Null for a star, and where only the engine knows it. */
export function outputName(item: SelectItem, dialect: Dialect): string | null {
  const { expr } = item;
  if (item.alias) return item.alias.name;
  if (item.textName !== null) return item.textName;
  if (expr.kind === 'column') return expr.parts.at(-1)?.name ?? null;
  if (expr.kind === 'star' || expr.kind === 'columns') return null;
  const { columns } = dialectSpec(dialect);
  if (expr.kind === 'field' && (columns.namedAfterField || !expr.name)) return expr.name?.name ?? null;
  switch (columns.expressionName) {
    case 'function-or-type':
      return (postgresName(expr, dialect) ?? postgresFallbackName(expr)) || null;
    case 'constant':
      return constantName(expr);
    case 'collated-column':
      return expr.kind === 'construct' && expr.form === 'collate' && expr.operands[0]
        ? outputName({ ...item, expr: expr.operands[0] }, dialect)
        : null;
    case 'unknown':
      return null;
  }
}

function constantName(expr: Expr): string | null {
  // In another character set, the same bytes are another name.
  const value =
    expr.kind === 'construct' && /^(N$|_UTF8)/.test(expr.words[0] ?? '') ? expr.operands[0] : expr;
  return value?.kind === 'literal' && MYSQL_KEPT_TEXT.test(value.value)
    ? value.value.replace(/^ +/, '')
    : null;
}

const POSTGRES_TYPE_NAMES = new Map(
  Object.entries({
    int: 'int4',
    integer: 'int4',
    smallint: 'int2',
    bigint: 'int8',
    real: 'float4',
    float: 'float8',
    'double precision': 'float8',
    decimal: 'numeric',
    dec: 'numeric',
    boolean: 'bool',
    char: 'bpchar',
    character: 'bpchar',
    nchar: 'bpchar',
    'character varying': 'varchar',
    'char varying': 'varchar',
    'bit varying': 'varbit',
    'timestamp with time zone': 'timestamptz',
    'timestamp without time zone': 'timestamp',
    'time with time zone': 'timetz',
    'time without time zone': 'time',
  }),
);

/** A name that shows through an enclosing cast or CASE. Empty where there is one, but only the engine knows it. */
function postgresName(expr: Expr | undefined, dialect: Dialect): string | null {
  switch (expr?.kind) {
    case 'column':
      return expr.parts.at(-1)?.name ?? null;
    case 'field':
      return expr.name?.name ?? '';
    case 'star':
      return '';
    case 'cast':
      return postgresName(expr.operand, dialect);
    case 'call':
      if (expr.name.key !== 'trim') return expr.name.name;
      return expr.words?.[0]?.startsWith('LEADING')
        ? 'ltrim'
        : expr.words?.[0]?.startsWith('TRAILING')
          ? 'rtrim'
          : 'btrim';
    case 'subquery':
      if (expr.form === 'scalar') return firstColumnName(expr.query, dialect) ?? '';
      return expr.form === 'exists' || expr.form === 'array' ? expr.form : null;
    case 'unary':
      return /^IS (NF\w+ )?NORMALIZED/.test(expr.operator) ? 'is_normalized' : null;
    case 'binary':
      return expr.operator === 'OVERLAPS' ? 'overlaps' : null;
    case 'construct':
      if (expr.form === 'array' || expr.form === 'row') return expr.form;
      if (expr.form === 'subscript' || expr.form === 'collate')
        return postgresName(expr.operands[0], dialect);
      if (expr.form === 'case')
        return expr.words.at(-2) === ' ELSE ' ? postgresName(expr.operands.at(-1), dialect) : null;
      return expr.words[1]?.startsWith(' AT ') ? 'timezone' : null;
    default:
      return null;
  }
}

function postgresFallbackName(expr: Expr): string {
  if (expr.kind === 'cast') {
    const { name, sql } = expr.type;
    // The precision decides which type a `float` is.
    if (name === 'float' && sql.includes('(')) return '';
    return POSTGRES_TYPE_NAMES.get(name) ?? (name.includes(' ') ? '' : name);
  }
  if (expr.kind !== 'construct') return '?column?';
  if (expr.form === 'case' || expr.form === 'interval') return expr.form;
  if (expr.words[0] === 'N') return 'bpchar';
  const [inner] = expr.operands;
  return inner && (expr.form === 'collate' || expr.form === 'subscript')
    ? postgresFallbackName(inner)
    : '?column?';
}

function firstColumnName(body: QueryBody | undefined, dialect: Dialect): string | null {
  if (body?.kind === 'query') return firstColumnName(body.body, dialect);
  if (body?.kind === 'set-operation') return firstColumnName(body.operands[0], dialect);
  if (body?.kind === 'values') return 'column1';
  return body?.items[0] ? outputName(body.items[0], dialect) : null;
}
