/** What can stand in and after the parentheses of a call. */
export interface Calls {
  /** `WEEK(MONDAY)` */
  readonly weekTakesFirstDay: boolean;
  /** `f(*)` can pass every column to `f`. */
  readonly expandsStar: boolean;
  /** `FILTER (x > 1)` */
  readonly filterMayOmitWhere: boolean;
  /** `NTH_VALUE(…) FROM LAST` */
  readonly hasFromFirstOrLast: boolean;
  readonly quotedNameIsStoredFunction: boolean;
  /** `f(SELECT …)` */
  readonly takesBareSubquery: boolean;
  /** `f(list, x -> …)` */
  readonly takesArrowLambdas: boolean;
  /** So any argument of any function can be one. */
  readonly arrowIsAlwaysLambda: boolean;
  readonly hasVariadic: boolean;
  /** `f(name => …)` */
  readonly hasNamedArguments: boolean;
  readonly argumentNamesTakeQuotes: boolean;
  /** `f(x HAVING MAX y)` */
  readonly hasHavingClause: boolean;
  /** `f(x SEPARATOR ',')` */
  readonly hasSeparatorClause: boolean;
  /** `f(x USING utf8mb4)` */
  readonly hasUsingClause: boolean;
  /** `f(x LIMIT 3)` */
  readonly hasLimitClause: boolean;
  /** `x.f()` can be `f(x)`. */
  readonly hasMethodCalls: boolean;
  /** `EXTRACT(… FROM …)`, `TRIM(… FROM …)` and their like. */
  readonly hasKeywordArguments: boolean;
  /** `MATCH (…) AGAINST (…)` and `CONVERT(…)`. */
  readonly hasMatchAndConvert: boolean;
  /** `DATE_PART(YEAR FROM d)` and `EXTRACT(YEAR, d)`. */
  readonly datePartIsExtract: boolean;
  /** `JSON_OBJECT('a': 1)`, `JSON_ARRAY(SELECT …)`, `x FORMAT JSON`, `PASSING x AS name`. */
  readonly hasJsonConstructors: boolean;
  readonly substringTakesSimilar: boolean;
  /** The column is named after the part as it was written. */
  readonly extractKeepsSpelling: boolean;
  readonly extractTakesTimeZone: boolean;
}
