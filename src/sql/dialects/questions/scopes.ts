/** What a name in a query can stand for. */
export interface Scopes {
  /** The first clause that sees the select list's aliases. */
  readonly aliasesVisibleFrom: 'select' | 'where' | 'group-by';
  readonly schemaMayQualifyAlias: boolean;
  /** The tables of a join that has an alias keep their names. */
  readonly seesInsideAliasedJoin: boolean;
  /** `a.b` can be the field `b` of the column `a`. */
  readonly dotReadsStructFields: boolean;
  /** `unnamed_subquery`, `unnamed_subquery2` and so on. */
  readonly namesUnaliasedSubqueries: boolean;
  /** A name in an expression can be an item of the select list. */
  readonly expressionsSeeItems: boolean;
  /** `t.a` is looked for only in the nearest `t`. */
  readonly stopsAtNearestTable: boolean;
  /** `alias.x` is the select list's `x`. */
  readonly hasAliasQualifier: boolean;
  readonly tableNameIsRow: boolean;
  /** As `current_user` is, even in quotes. */
  readonly unknownNameCanBeCall: boolean;
  readonly unknownQuotedNameIsString: boolean;
  /** A grouped query can show a column that its keys do not determine. */
  readonly allowsUngroupedColumns: boolean;
  /** `HAVING a IN (SELECT a)` */
  readonly crashesOnBareSubqueryInHaving: boolean;
  /** So do the arguments of a function in FROM. */
  readonly joinConditionsSeeWholeFrom: boolean;
  /** `FROM t, t.items` unnests a column. */
  readonly fromCanNameArray: boolean;
  /** In FROM, even without the word. */
  readonly subqueriesAreLateral: boolean;
  readonly havingPrefersAliases: boolean;
  /** Outside aggregates, it passes over a column that is not grouped. */
  readonly havingSeesOnlyKeys: boolean;
  /** A bare name in ORDER BY is the result's column, however that got its name. */
  readonly sortPrefersAnyOutput: boolean;
  readonly ctesAreAlwaysRecursive: boolean;
  /** In a recursive WITH. */
  readonly ctesSeeLaterOnes: boolean;
  /** A name that a CTE's body lacks is looked for around each use of it. */
  readonly ctesResolveWhereUsed: boolean;
  /** `ON` sees the items to the left of its join. */
  readonly joinConditionsAreLateral: boolean;
  /** Otherwise every arm of a UNION but the first can name its CTE. */
  readonly onlyLastArmRecurses: boolean;
  /** Other clauses can name any item by the name that the engine gives it. */
  readonly seesUnaliasedItems: boolean;
}
