/** The clauses of a query, but for FROM. */
export interface Queries {
  /** Which keywords can be an alias with no `AS`, before a comma or `FROM`. */
  readonly bareKeywordAliases: 'any' | 'unreserved' | 'none';
  /** What becomes of the `ORDER BY` and `LIMIT` after a query in parentheses. */
  readonly outerClauses: 'merge' | 'merge-if-harmless' | 'apply-in-turn';
  readonly allowsTrailingCommas: boolean;
  readonly stringAliasNeedsAs: boolean;
  /** `name: expression` */
  readonly hasPrefixAliases: boolean;
  readonly stringsNameCtes: boolean;
  readonly cteMayOmitAs: boolean;
  readonly cteHasUsingKey: boolean;
  /** `CYCLE a RESTRICT`, in place of `CYCLE a SET … USING …`. */
  readonly cycleTakesRestrict: boolean;
  /** `ORDER BY a COLLATE 'und:ci'` */
  readonly sortKeyTakesCollateString: boolean;
  /** `ASCENDING` and `DESCENDING`. */
  readonly hasLongSortDirections: boolean;
  /** `ORDER BY a USING <` */
  readonly hasSortUsing: boolean;
  /** `(TABLE t)` is taken for a subquery. */
  readonly tableStartsSubquery: boolean;
  readonly mayStartWithFromOrPivot: boolean;
  readonly hasMinus: boolean;
  readonly setOperationsTakeByName: boolean;
  readonly intersectBindsTighter: boolean;
  /** `TABLE t` */
  readonly hasTableQuery: boolean;
  readonly valuesTakeRowKeyword: boolean;
  /** `VALUES 1, 2` */
  readonly valuesMayOmitParentheses: boolean;
  readonly hasOrderByAll: boolean;
  readonly limitTakesPercent: boolean;
  /** `LIMIT 10, 5` */
  readonly limitTakesComma: boolean;
  /** `FETCH 5` */
  readonly fetchWordsAreOptional: boolean;
  readonly hasTop: boolean;
  readonly allowsEmptySelectList: boolean;
  /** `FROM DUAL` */
  readonly hasDual: boolean;
  readonly windowFollowsQualify: boolean;
  readonly hasUsingSample: boolean;
  readonly hasDistinctRow: boolean;
  readonly hasDistinctOn: boolean;
  /** `SELECT AS STRUCT` */
  readonly hasValueTables: boolean;
  /** `SELECT SQL_NO_CACHE …` */
  readonly hasPlannerModifiers: boolean;
  readonly starTakesAlias: boolean;
  /** `ALL` stands for the keys. */
  readonly hasGroupByAll: boolean;
  readonly hasGroupByStar: boolean;
  /** `ALL` or `DISTINCT` before the keys. */
  readonly groupByTakesQuantifier: boolean;
  readonly hasWithRollup: boolean;
}
