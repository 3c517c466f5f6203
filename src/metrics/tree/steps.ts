import { copyTree } from '../../semantic/typed/expression.js';
import * as build from '../../sql/syntax/build.js';
import type { Cte, Expr, FromItem, Query, QueryBody } from '../../sql/syntax/tree.js';
import { METRIC_LIMITS, tooLarge } from '../limits.js';
import { columnOf } from './nodes.js';

/** One use of a table or a step, under an alias that no other has. */
export interface Use {
  readonly alias: string;
  readonly item: FromItem;
  column(name: string): Expr;
}

const TOO_LARGE = 'The request compiles to a query that is too large for the database.';

/** The CTEs of a compiled query. */
export class Steps {
  readonly #ctes: Cte[] = [];
  #aliases = 0;

  constructor(private readonly most: number) {}

  /** Returns the step's name, which must not hide a table from the model's own SQL. */
  add(purpose: string, body: QueryBody): string {
    if (this.#ctes.length === this.most) throw tooLarge(TOO_LARGE);
    const name = `_${purpose}${this.#ctes.length + 1}`;
    this.#ctes.push({
      name: build.identifier(name),
      columns: build.NONE,
      materialized: null,
      query: body.kind === 'query' ? body : build.query(body, 0),
      usingKey: build.NONE,
      searchAndCycle: null,
      addedColumns: build.NONE,
    });
    return name;
  }

  use(source: string | FromItem): Use {
    const alias = `_t${++this.#aliases}`;
    const read = typeof source === 'string' ? build.table([build.identifier(source)], 0) : source;
    const item = { ...read, alias: { name: build.identifier(alias), columns: build.NONE } };
    return { alias, item, column: (name) => columnOf(alias, name) };
  }

  next(purpose: string, body: QueryBody): Use {
    return this.use(this.add(purpose, body));
  }

  materializeLast(): void {
    const last = this.#ctes.pop();
    if (last) this.#ctes.push({ ...last, materialized: true });
  }

  /** The whole query, with no node in two places: the binder and the policy tell nodes apart by identity. */
  finish(last: Query): Query {
    let nodes = 0;
    return copyTree({ ...last, ctes: this.#ctes }, () => {
      if (++nodes > METRIC_LIMITS.nodes) throw tooLarge(TOO_LARGE);
      return undefined;
    });
  }
}
