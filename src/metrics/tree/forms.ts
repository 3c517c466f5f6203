import { RecentlyUsed } from '../../common/recently-used.js';
import { copyTree } from '../../semantic/typed/expression.js';
import type { Dialect } from '../../sql/dialect.js';
import { dialectSpec } from '../../sql/dialects/index.js';
import type { Metrics } from '../../sql/dialects/questions/metrics.js';
import type { Form } from '../../sql/dialects/questions/policy.js';
import { binary, identifier } from '../../sql/syntax/build.js';
import { parse, parseExpression } from '../../sql/syntax/parse.js';
import type { Expr, FromItem, Query } from '../../sql/syntax/tree.js';
import { unsupported } from '../refusal.js';
import { call, number } from './nodes.js';

const HOLE = 'operand_';

/** A dialect's answers as trees. They are parsed, so that the guard judges every call in them. */
export class Forms {
  readonly answers: Metrics;
  readonly #parsed = new RecentlyUsed<Expr>({ entries: 500, keyCharacters: 500_000 });

  constructor(readonly dialect: Dialect) {
    const { metrics } = dialectSpec(dialect);
    if (!metrics) throw unsupported(`Metrics are not compiled for the dialect ${dialect}.`);
    this.answers = metrics;
  }

  apply(form: Form, operand: Expr): Expr {
    if (form === '{}') return operand;
    let parsed = this.#parsed.get(form);
    if (!parsed) {
      parsed = parseExpression(form.replaceAll('{}', HOLE), this.dialect);
      this.#parsed.set(form, parsed);
    }
    return copyTree(parsed, (node) => {
      if (node.kind === 'column') return node.parts[0]?.name === HOLE ? operand : node;
      return node.kind === 'literal' ? node : undefined;
    });
  }

  /** For a form that is a query, and whose operand is a table. */
  query(form: Form, table: string): Query {
    return copyTree(parse(form.replaceAll('{}', HOLE), this.dialect), (each) => {
      const node = each as Expr | FromItem;
      const isHole = node.kind === 'table' && node.name[0]?.name === HOLE;
      return isHole ? ({ ...node, name: [identifier(table)] } as unknown as Expr) : undefined;
    });
  }

  /** On every engine it keeps the fraction, and is NULL for a divisor of zero. */
  quotient(dividend: Expr, divisor: Expr, form = this.answers.dividend): Expr {
    return binary('/', this.apply(form, dividend), call('nullif', divisor, number(0)));
  }
}
