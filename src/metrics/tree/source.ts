import { NONE } from '../../sql/syntax/build.js';
import type { Expr, FromItem, Join } from '../../sql/syntax/tree.js';
import type { Use } from './steps.js';

export interface Joined {
  readonly type: Join['type'];
  readonly use: Use;
  readonly on: Expr | null;
  /** It can give a row of the first table more than once. */
  readonly repeats: boolean;
}

/** A FROM and a WHERE that are still being added to. */
export class Source {
  readonly joins: Joined[] = [];
  readonly where: Expr[] = [];

  constructor(readonly first: Use) {}

  join(type: Joined['type'], use: Use, on: Expr | null, repeats = false): this {
    this.joins.push({ type, use, on, repeats });
    return this;
  }

  get from(): FromItem {
    return this.joins.reduce<FromItem>(
      (left, { type, use, on }) => ({
        kind: 'join',
        start: 0,
        type,
        natural: false,
        asof: false,
        left,
        right: use.item,
        on,
        using: NONE,
        alias: null,
      }),
      this.first.item,
    );
  }
}
