/** Which columns a query or a source gives, and what they are called. */
export interface Columns {
  /** What an expression with no alias, and no name from its text, is named after. */
  readonly expressionName: 'function-or-type' | 'constant' | 'collated-column' | 'unknown';
  /** Which text names an item with no alias. The first kind takes in a comment that follows it. */
  readonly textName: 'up-to-next-token' | 'unless-constant' | 'none';
  /** Where `*` puts the columns that `USING` or `NATURAL` merges. */
  readonly mergedOrder: 'in-place' | 'first-by-table' | 'first-as-listed';
  /** The name of a column of VALUES, counted from 0. */
  readonly valuesName: (position: number) => string;
  /** When the first row of VALUES names the columns instead. */
  readonly valuesNamedAfterRow: 'by-server' | 'if-columns' | 'never';
  /** `(x).f` gives a column called `f`. */
  readonly namedAfterField: boolean;
  /** `unnest` of a struct, or a star inside an expression, gives several columns. */
  readonly expressionsCanSpread: boolean;
  /** A function in FROM that gives rows has their fields for columns, and none named after its alias. */
  readonly functionRowsSpread: boolean;
  /** The alias of a function in FROM is only a second, hidden name for its column. */
  readonly functionKeepsOwnName: boolean;
  /** A list of column names can be longer than the columns. */
  readonly dropsSurplusNames: boolean;
  /** `unnest` of an array of constants gives one column, `unnest`. */
  readonly unnestNamesItsColumn: boolean;
  /** If it merges columns. */
  readonly rightJoinListsRightFirst: boolean;
  /** A repeated name goes to its first column, and the others get made-up ones. */
  readonly firstNameWins: boolean;
  /** A column that has no name here can have any in the engine, not only one such as `sum(x)`. */
  readonly madeUpNamesCanBePlain: boolean;
  /** `SELECT ID` of a table's `id` gives a column called `ID`, but of a subquery's `id` it does not. */
  readonly tableColumnNamedAsWritten: boolean;
  /** A subquery with no alias is named after its SQL, as the engine prints it. */
  readonly subqueryNamedAfterSql: boolean;
  /** In a join in parentheses, the second column that is named `a` becomes `a:1`. */
  readonly numbersNamesakesInJoins: boolean;
}
