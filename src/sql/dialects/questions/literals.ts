/** Constants, intervals and collections. */
export interface Literals {
  /** The types that make a literal as in `DATE '…'`. */
  readonly typesBeforeString: 'any' | 'builtin' | 'date-and-time' | 'none';
  /** When the word `INTERVAL` starts one. An amount is a string, a number, or parentheses before a unit. */
  readonly startsInterval: 'always' | 'unless-call' | 'before-amount' | 'before-string' | 'never';
  /** The escapes of `E'…'` are left unread where the string is not a whole expression. */
  readonly readsEscapesOnlyInExpressions: boolean;
  /** `[x FOR x IN list]` */
  readonly hasComprehensions: boolean;
  /** `ARRAY[[1], [2]]` is `ARRAY[ARRAY[1], ARRAY[2]]`. */
  readonly innerArraysOmitKeyword: boolean;
  readonly joinsAdjacentStrings: boolean;
  /** `_utf8mb4'…'` */
  readonly hasCharacterSetPrefixes: boolean;
  /** Its amount is any expression, and it must have a unit. */
  readonly intervalTakesExpression: boolean;
  /** Unless the amount is a constant. */
  readonly intervalAmountNeedsParentheses: boolean;
  /** `[1, 2]` */
  readonly hasBracketArrays: boolean;
  /** `{'a': 1}` */
  readonly hasBraceStructs: boolean;
  /** `ARRAY[…]` and `ARRAY(SELECT …)`. */
  readonly hasArrayKeyword: boolean;
  /** `ARRAY<INT64>[…]` */
  readonly hasTypedArrays: boolean;
  /** `ROW(…)` */
  readonly hasRowKeyword: boolean;
  /** `STRUCT(a AS x)` */
  readonly hasStructKeyword: boolean;
  /** `MAP {…}` */
  readonly hasMapKeyword: boolean;
}
