// The literals of a query, among a contract's filter values.
import { ExactNumber } from '../../common/yaml/exact-number.js';
import type { FilterValue } from '../../contract/contract.js';
import { BOOLEANS, filterLiteral, isNumeric } from '../../policy/filter-literal.js';
import { castsToText } from '../../sql/bind/column-types.js';
import type { ColumnType } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import { literal } from '../../sql/syntax/build.js';
import type { Expr, Literal } from '../../sql/syntax/tree.js';

const INTEGER_TYPES = /^(u?(tiny|small|big|huge)?int(eger|[248]|64)?|signed|unsigned)$/i;
const UNICODE_PREFIX = /^(N|_UTF8(MB[34])? )$/;

/** The literal that an expression comes to, through signs, prefixes and casts that cannot change it. */
export function constantOf(expr: Expr, dialect: Dialect): Literal | null {
  if (expr.kind === 'literal') return expr.type === 'hex' || expr.type === 'bits' ? null : expr;
  if (
    expr.kind === 'unary' &&
    expr.operator === '-' &&
    expr.operand.kind === 'literal' &&
    expr.operand.type === 'number'
  )
    return literal('number', `-${expr.operand.value}`);
  if (expr.kind === 'construct' && UNICODE_PREFIX.test(expr.words[0] ?? '')) {
    const [text] = expr.operands;
    return text?.kind === 'literal' && text.type === 'string' ? text : null;
  }
  if (expr.kind !== 'cast') return null;
  const inner = constantOf(expr.operand, dialect);
  if (!inner) return null;
  const whole = /^-?(0|[1-9]\d*)$/.test(inner.value);
  if (castsToText(expr, dialect))
    return inner.type === 'string' || whole ? literal('string', inner.value) : null;
  if (INTEGER_TYPES.test(expr.type.sql)) return whole ? literal('number', inner.value) : null;
  const length = Number(/^(?:varchar|character varying)\((\d+)\)$/i.exec(expr.type.sql)?.[1]);
  const keeps = inner.value.length <= length || /^(uuid|date)$/i.test(expr.type.sql) || !expr.type.builtin;
  return keeps && inner.type === 'string' ? inner : null;
}

/** Looks up the literals of a query among one caller's values. */
export class AllowedValues {
  readonly #byText = new Map<string, FilterValue>();
  readonly #byNumber = new Map<string, FilterValue>();

  constructor(values: readonly FilterValue[]) {
    for (const value of values) {
      this.#byText.set(String(value), value);
      const number = ExactNumber.parse(String(value));
      if (number) this.#byNumber.set(number.text, value);
    }
  }

  /** What to print for a literal that is compared with a column of this type, or null if it is not allowed. */
  pin(written: Literal, type: ColumnType): Expr | null {
    if (written.type === 'null') return written;
    const value = this.#find(written, type);
    return value === undefined ? null : filterLiteral(value, type);
  }

  #find({ type: kind, value: text }: Literal, type: ColumnType): FilterValue | undefined {
    if (type.family === 'boolean' || kind === 'boolean') {
      const truth = BOOLEANS.get(text.toLowerCase());
      return [...this.#byText].find(([each]) => truth && BOOLEANS.get(each.toLowerCase()) === truth)?.[1];
    }
    if (type.family === 'uuid')
      return (
        this.#byText.get(text) ?? this.#byText.get(text.toLowerCase()) ?? this.#byText.get(text.toUpperCase())
      );
    // As text, `'0101'` is not 101.
    if (kind === 'string' && !isNumeric(type)) return this.#byText.get(text);
    const number = ExactNumber.parse(text)?.text;
    return number === undefined ? undefined : (isNumeric(type) ? this.#byNumber : this.#byText).get(number);
  }
}
