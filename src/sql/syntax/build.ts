// Makes nodes, always with their fields in one order, so that each kind has one shape.
import type {
  Call,
  Cast,
  ColumnRef,
  Construct,
  ConstructForm,
  Expr,
  FromItem,
  Identifier,
  Literal,
  Query,
  QueryBody,
  Select,
  SelectItem,
  Star,
  Subquery,
  TableRef,
  TypeName,
} from './tree.js';

export type Draft<Node> = { -readonly [Key in keyof Node]: Node[Key] };

export const NONE: readonly never[] = [];

/** A name that is spelt exactly so. */
export const identifier = (name: string, start = 0): Identifier => ({ name, key: name, quote: '', start });

export const literal = (type: Literal['type'], value: string, start = 0): Literal => ({
  kind: 'literal',
  start,
  type,
  value,
});

export const column = (parts: readonly Identifier[], start = 0): ColumnRef => ({
  kind: 'column',
  start,
  parts,
});

export const selectItem = (
  expr: Expr,
  alias: Identifier | null = null,
  textName: string | null = null,
): SelectItem => ({ expr, alias, textName });

export const star = (qualifier: readonly Identifier[], start: number, implicit = false): Draft<Star> => ({
  kind: 'star',
  start,
  qualifier,
  implicit,
  exclude: NONE,
  replace: NONE,
  rename: NONE,
});

export const unary = (operator: string, operand: Expr, start: number, postfix = false): Expr => ({
  kind: 'unary',
  start,
  operator,
  postfix,
  operand,
});

export const binary = (operator: string, left: Expr, right: Expr): Expr => ({
  kind: 'binary',
  start: left.start,
  operator,
  left,
  right,
});

export const cast = (form: Cast['form'], operand: Expr, type: TypeName, start: number): Cast => ({
  kind: 'cast',
  start,
  form,
  operand,
  type,
});

export const construct = (
  form: ConstructForm,
  words: readonly string[],
  operands: readonly Expr[],
  start: number,
): Construct => ({ kind: 'construct', start, form, words, operands });

export const keyword = (text: string, start: number): Construct => construct('keyword', [text], NONE, start);

/** `open a, b, c close`. */
export function listConstruct(
  form: ConstructForm,
  open: string,
  operands: readonly Expr[],
  close: string,
  start: number,
): Construct {
  if (operands.length === 0) return construct(form, [open + close], operands, start);
  return construct(
    form,
    [...operands.map((_, index) => (index === 0 ? open : ', ')), close],
    operands,
    start,
  );
}

export const subquery = (
  form: Subquery['form'],
  query: Query,
  start: number,
  operand: Expr | null = null,
  operator = '',
): Subquery => ({ kind: 'subquery', start, form, operand, operator, query });

export const call = (qualifier: readonly Identifier[], name: Identifier, start: number): Draft<Call> => ({
  kind: 'call',
  start,
  qualifier,
  name,
  form: 'plain',
  args: NONE,
  star: false,
  distinct: false,
  words: null,
  orderBy: NONE,
  withinGroup: false,
  tail: null,
  fromLast: false,
  nulls: '',
  filter: null,
  over: null,
});

export const query = (body: QueryBody, start: number): Draft<Query> => ({
  kind: 'query',
  start,
  ctes: NONE,
  recursive: false,
  body,
  orderBy: NONE,
  limit: null,
});

export const select = (start: number): Draft<Select> => ({
  kind: 'select',
  start,
  distinct: false,
  distinctOn: NONE,
  valueTable: '',
  items: NONE,
  from: null,
  where: null,
  groupBy: null,
  having: null,
  windows: NONE,
  qualify: null,
  sample: null,
});

export const table = (name: readonly Identifier[], start: number): Draft<TableRef> => ({
  kind: 'table',
  start,
  name,
  alias: null,
  only: false,
  partitions: NONE,
  hints: '',
  sample: null,
});

/** `SELECT * FROM from`, for syntax that means that without saying it. */
export function selectAll(from: FromItem): Select {
  const node = select(from.start);
  node.items = [selectItem(star(NONE, from.start, true))];
  node.from = from;
  return node;
}

/** Gathers a construct's words and operands in the order in which they are printed. */
export class Template {
  readonly words: string[] = [''];
  readonly operands: Expr[] = [];

  text(text: string): this {
    this.words[this.operands.length] += text;
    return this;
  }

  operand(operand: Expr): this {
    this.operands.push(operand);
    this.words.push('');
    return this;
  }

  build(form: ConstructForm, start: number): Construct {
    return construct(form, this.words, this.operands, start);
  }
}

/** SQL of our own, in which each `{}` stands for `operand`. */
export function applied(form: string, operand: Expr): Construct {
  const words = form.split('{}');
  return construct(
    'special',
    words,
    words.slice(1).map(() => operand),
    operand.start,
  );
}

/** The operands joined by `operator`. There must be at least one. */
export function joined(operator: 'AND' | 'OR', operands: readonly Expr[]): Expr {
  const [first] = operands;
  return first && operands.length === 1 ? first : { kind: 'logical', start: 0, operator, operands };
}

export const inList = (operand: Expr, list: readonly Expr[], negated = false): Expr => ({
  kind: 'in',
  start: operand.start,
  negated,
  operand,
  list,
});

/** `SELECT items FROM from WHERE where`. */
export function selectFrom(items: readonly SelectItem[], from: FromItem, where: Expr | null): Draft<Query> {
  const node = select(0);
  node.items = items;
  node.from = from;
  node.where = where;
  return query(node, 0);
}
