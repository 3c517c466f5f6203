/** How names are spelt and compared, and how a table is found. */
export interface Names {
  /** The form in which the engine compares a column's or an alias's name. */
  readonly key: (name: string) => string;
  /** The name that the engine reads where the text has `written`. */
  readonly fold: (written: string, quoted: boolean) => string;
  /** How the engine would store a name that was declared without quotes. */
  readonly unquotedSpelling: (name: string) => string;
  /** The search path where there is no catalog. */
  readonly defaultSchemas: readonly string[];
  /** What a table answers to, though no catalog lists it. */
  readonly systemColumns: readonly string[];
  /** The database's name where no catalog gives it. */
  readonly defaultDatabase: string | null;
  /** An empty name that the lexer lets through, as in `AS ''`, is refused. */
  readonly refusesEmpty: boolean;
  /** `AS 'name'` */
  readonly mayBeStrings: boolean;
  /** Leading blanks are dropped, and a long name is cut. */
  readonly trimsColumnNames: boolean;
  /** `TRUE` and `FALSE` are columns, if some have those names. */
  readonly canShadowBooleans: boolean;
  /** One pair of quotes can hold several parts, with their dots. */
  readonly quotesHoldPaths: boolean;
  /** Versions and clauses disagree on the case of some letters outside ASCII. */
  readonly caseRulesVary: boolean;
  /** A name of three parts can only be in the current database. */
  readonly reachesOneDatabase: boolean;
  /** Tables are compared as written though `key` folds other names, unless the catalog says otherwise. */
  readonly onlyTablesKeepCase: boolean;
  /** `database.table` */
  readonly databaseMayOmitSchema: boolean;
  /** A schema of another catalog is named `catalog.schema`, which a query writes as two names. */
  readonly schemasHoldCatalogs: boolean;
  /** A use of a CTE is printed as the CTE was declared. */
  readonly cteNeedsDeclaredSpelling: boolean;
}
