/** What FROM can hold. */
export interface Tables {
  /** Which joins must have `ON` or `USING`, of those that can. */
  readonly joinsNeedingCondition: 'all' | 'outer' | 'none';
  /** Otherwise it binds last. */
  readonly commaBindsLikeJoin: boolean;
  /** A PIVOT after a join applies to the join, not to its right side. */
  readonly pivotTakesWholeJoin: boolean;
  readonly crossJoinTakesCondition: boolean;
  readonly hasStraightJoin: boolean;
  readonly hasFullJoin: boolean;
  readonly pivotHasDefaultOnNull: boolean;
  /** If it has an operator, and `IN` follows. */
  readonly pivotKeyNeedsParentheses: boolean;
  /** `FOR k IN (ANY)` */
  readonly pivotHasInAny: boolean;
  /** `IN (paid, refunded)` lists two strings. */
  readonly pivotValueNamesAreStrings: boolean;
  /** `IN (q1 AS 'first')` */
  readonly unpivotLabelsAreStrings: boolean;
  /** `SAMPLE` for `TABLESAMPLE`, and `SEED` for `REPEATABLE`. */
  readonly hasSampleSynonyms: boolean;
  /** `TABLESAMPLE 10% (SYSTEM)` */
  readonly sampleSizeMayComeFirst: boolean;
  readonly sampleSizeIsExpression: boolean;
  readonly hasRowsFrom: boolean;
  /** `TABLE(f())` */
  readonly hasTableWrapper: boolean;
  readonly hasJsonTable: boolean;
  /** `f() AS (a int)` */
  readonly functionsDeclareColumns: boolean;
  readonly hasWithOffset: boolean;
  readonly hasLateral: boolean;
  /** `FROM VALUES (1)` */
  readonly hasBareValues: boolean;
  /** `ONLY t` and `t *`. */
  readonly hasInheritanceMarks: boolean;
  /** `(t) AS x` */
  readonly aliasedParenthesesMakeSubquery: boolean;
  /** In `a, (t AS x)` the table is known as `t`. */
  readonly parenthesesDropAlias: boolean;
  /** `(t AS x) AS y` */
  readonly outerAliasReplacesInner: boolean;
  /** `t PARTITION (p)` */
  readonly hasPartitionSelection: boolean;
  readonly hasIndexedBy: boolean;
  /** `USE INDEX (i)` */
  readonly hasIndexHints: boolean;
  /** `t AT (…)`, which reads it as of another time. */
  readonly hasAtAndBefore: boolean;
  readonly stringsNameTables: boolean;
  /** `my-project.dataset.t` */
  readonly pathsTakeDashes: boolean;
  /** `database..t` */
  readonly doubleDotMeansPublic: boolean;
  /** The engine finds a PIVOT's unlisted values with a statement of its own. */
  readonly openPivotRunsSecondStatement: boolean;
}
