export const SQL_LIMITS = {
  /** UTF-8 bytes of one query's text. */
  bytes: 262_144,
  /** Parentheses, subqueries, calls and the like, one inside another. */
  nesting: 200,
  /** Levels of the tree. Each operator in `a + b + …` and each join adds one. Bounds every later recursion. */
  height: 500,
  /** Operands of one flat `AND`, `OR` or set operation. */
  chain: 2_000,
} as const;
