/** Operators, predicates and stars. */
export interface Expressions {
  /** What follows `COLLATE`. */
  readonly collationName: 'name' | 'string' | 'name-or-string';
  /** What else than a list or a subquery can follow `IN`. */
  readonly inWithoutParentheses: 'table' | 'unnest' | 'value' | 'nothing';
  /** `a NOT NULL` */
  readonly hasPostfixNotNull: boolean;
  /** As in `a IS NULL + 1`. */
  readonly misreadsOperatorAfterPredicate: boolean;
  /** `= ANY (…)` binds as `||` does, whatever its operator. */
  readonly quantifierBindsLikeConcat: boolean;
  /** `@a || b` is `@(a || b)`. */
  readonly absoluteTakesInConcat: boolean;
  /** As in `a * ~b`. */
  readonly misreadsLooserPrefix: boolean;
  readonly dropsUnaryPlus: boolean;
  /** `&&` is AND, and `||` is OR. */
  readonly hasSymbolicAndOr: boolean;
  /** Casts with `::`, subscripts and fields. */
  readonly hasPostfixes: boolean;
  /** `a:b.c` */
  readonly hasColonPaths: boolean;
  /** `a!` */
  readonly hasFactorial: boolean;
  /** `(x).* EXCEPT (a)` */
  readonly fieldStarTakesExcept: boolean;
  /** `a[OFFSET(0)]` */
  readonly hasOffsetSubscripts: boolean;
  /** `a[1:-:2]` */
  readonly sliceMayEndInDash: boolean;
  /** `a = b = c` */
  readonly chainsComparisons: boolean;
  /** `= ANY (…)` */
  readonly hasQuantifiers: boolean;
  /** `LIKE ANY ('a', 'b')` */
  readonly quantifiersTakeLists: boolean;
  readonly quantifiedListTakesEscape: boolean;
  /** `a IS b` */
  readonly isTakesAnyOperand: boolean;
  readonly hasIsJsonAndNormalized: boolean;
  readonly allowsEmptyInList: boolean;
  /** That of `BETWEEN`. */
  readonly upperBoundMayBePredicate: boolean;
  /** As in `a LIKE b NOT IN (c)`. */
  readonly misreadsNotAfterPattern: boolean;
  /** `LIKE ANY (…)` */
  readonly patternsTakeQuantifiers: boolean;
  /** `LIKE ANY UNNEST(…)` */
  readonly patternsTakeUnnest: boolean;
  /** `EXCLUDE`, `REPLACE` and `RENAME`. */
  readonly starTakesEdits: boolean;
  /** `* EXCEPT (a)` */
  readonly starTakesExcept: boolean;
  readonly starEditsMayOmitAs: boolean;
  /** `COLUMNS(…)` */
  readonly hasColumnsExpression: boolean;
  /** `#1` */
  readonly hasHashPositions: boolean;
  /** `lambda x: …` */
  readonly hasLambdaKeyword: boolean;
  /** To MariaDB `INTERVAL 1 DAY + d > e` is `INTERVAL 1 DAY + (d > e)`. */
  readonly leadingIntervalTakesInOperators: boolean;
}
