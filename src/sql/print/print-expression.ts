import type {
  Cast,
  Columns,
  Construct,
  Expr,
  Lambda,
  Literal,
  Logical,
  Star,
  Subquery,
} from '../syntax/tree.js';
import { call } from './print-call.js';
import { query } from './print-query.js';
import type { Printer } from './printer.js';

/** SQLite makes a flat chain into a tree and refuses a deep one, so a long chain is printed in groups. */
const CHAIN_GROUP = 100;

export const expression = (out: Printer, node: Expr): string => bare(out, out.expressions?.get(node) ?? node);

/** In parentheses unless it is self-contained, so that no engine's precedence can regroup it. */
export function operand(out: Printer, written: Expr): string {
  const node = out.expressions?.get(written) ?? written;
  return isSelfContained(node) ? bare(out, node) : `(${bare(out, node)})`;
}

export function isSelfContained(node: Expr): boolean {
  switch (node.kind) {
    case 'unary':
    case 'binary':
    case 'logical':
    case 'in':
    case 'between':
    case 'quantified':
      return false;
    case 'literal':
      return node.type !== 'number' || !node.value.startsWith('-');
    case 'subquery':
      return node.operand === null;
    case 'columns':
      return node.form !== 'pattern';
    case 'construct':
      return node.form !== 'operator' && node.form !== 'collate';
    default:
      return true;
  }
}

function bare(out: Printer, node: Expr): string {
  switch (node.kind) {
    case 'column':
      return out.path(node.parts);
    case 'literal':
      return literal(out, node);
    case 'binary': {
      const { left, operator } = node;
      // Their chains can be long. Every engine groups them from the left, but MariaDB after an interval.
      const chained =
        left.kind === 'binary' &&
        left.operator === operator &&
        (operator === '+' || operator === '||') &&
        !(left.left.kind === 'construct' && left.left.form === 'interval') &&
        !out.expressions?.has(left);
      return `${chained ? bare(out, left) : operand(out, left)} ${operator} ${operand(out, node.right)}`;
    }
    case 'logical':
      return logical(out, node);
    case 'call':
      return call(out, node);
    case 'construct':
      return template(out, node);
    case 'unary': {
      const inner = operand(out, node.operand);
      if (node.postfix) return `${inner} ${node.operator}`;
      // Run together, `-*` would be one operator.
      const isStar = node.operand.kind === 'star' || node.operand.kind === 'columns';
      return `${node.operator}${node.operator === '-' && !isStar ? '' : ' '}${inner}`;
    }
    case 'in':
      return `${operand(out, node.operand)} ${node.negated ? 'NOT IN' : 'IN'} (${out.list(node.list, expression)})`;
    case 'between':
      return `${operand(out, node.operand)} ${node.negated ? 'NOT ' : ''}BETWEEN ${node.symmetric ? 'SYMMETRIC ' : ''}${operand(out, node.low)} AND ${operand(out, node.high)}`;
    case 'quantified':
      return `${operand(out, node.operand)} ${node.operator} ${node.quantifier} (${expression(out, node.array)})`;
    case 'cast':
      return cast(out, node);
    case 'subquery':
      return subquery(out, node);
    case 'star':
      return star(out, node);
    case 'columns':
      return columns(out, node);
    case 'lambda':
      return lambda(out, node);
    case 'field':
      return `(${expression(out, node.operand)}).${node.name ? out.name(node.name) : '*'}${node.except.length > 0 ? ` EXCEPT${out.columnList(node.except)}` : ''}`;
  }
}

function literal(out: Printer, { type, value }: Literal): string {
  if (type === 'string') return out.spec.printing.quoteString(value);
  if (type === 'hex')
    return out.spec.lexical.hasRawAndByteStrings ? `B'${value.replace(/../g, '\\x$&')}'` : `X'${value}'`;
  return type === 'bits' ? `B'${value}'` : value;
}

function logical(out: Printer, { operator, operands }: Logical): string {
  const separator = ` ${operator} `;
  if (!out.spec.printing.groupsLongChains || operands.length <= CHAIN_GROUP)
    return out.list(operands, operand, separator);
  const groups: string[] = [];
  for (let first = 0; first < operands.length; first += CHAIN_GROUP) {
    groups.push(`(${out.list(operands.slice(first, first + CHAIN_GROUP), operand, separator)})`);
  }
  return groups.join(separator);
}

export function template(out: Printer, { words, operands }: Pick<Construct, 'words' | 'operands'>): string {
  let sql = words[0] ?? '';
  let index = 0;
  for (const node of operands) sql += operand(out, node) + words[++index];
  return sql;
}

function cast(out: Printer, { form, operand: value, type }: Cast): string {
  if (form === 'literal') return `${type.sql} ${expression(out, value)}`;
  const keyword = form === 'cast' ? 'CAST' : (out.spec.grammar.types.tryCast ?? 'TRY_CAST');
  return `${keyword}(${expression(out, value)} AS ${type.sql})`;
}

function subquery(out: Printer, node: Subquery): string {
  if (node.form === 'argument') return query(out, node.query);
  const left = node.operand ? `${operand(out, node.operand)} ${node.operator && `${node.operator} `}` : '';
  return `${left}${node.form === 'scalar' ? '' : `${node.form.toUpperCase()} `}(${query(out, node.query)})`;
}

function star(out: Printer, { qualifier, exclude, replace, rename }: Star): string {
  let sql = qualifier.length === 0 ? '*' : `${out.path(qualifier)}.*`;
  if (exclude.length > 0) sql += ` ${out.spec.printing.starExclusion} (${out.list(exclude, bare)})`;
  if (replace.length > 0)
    sql += ` REPLACE (${out.list(replace, (_, { expr, column }) => `${expression(out, expr)} AS ${out.name(column)}`)})`;
  if (rename.length > 0)
    sql += ` RENAME (${out.list(rename, (_, { column, to }) => `${bare(out, column)} AS ${out.name(to)}`)})`;
  return sql;
}

function columns(out: Printer, { form, selector }: Columns): string {
  const inner = expression(out, selector);
  return form === 'pattern' ? inner : `${form === 'unpacked' ? '*' : ''}COLUMNS(${inner})`;
}

function lambda(out: Printer, { parameters, body, implicit }: Lambda): string {
  if (implicit) return operand(out, body);
  const names = out.names(parameters);
  if (out.spec.grammar.expressions.hasLambdaKeyword) return `lambda ${names}: ${operand(out, body)}`;
  return `${parameters.length > 1 ? `(${names})` : names} -> ${operand(out, body)}`;
}
