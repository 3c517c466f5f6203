import { asWritten, lowerCase } from '../name-case.js';
import type { Columns } from '../questions/columns.js';
import type { Comparisons } from '../questions/comparisons.js';
import type { Names } from '../questions/names.js';
import type { Scopes } from '../questions/scopes.js';

export const names: Names = {
  key: lowerCase,
  fold: asWritten,
  unquotedSpelling: asWritten,
  defaultSchemas: [],
  systemColumns: ['_rowid'],
  defaultDatabase: null,
  refusesEmpty: false,
  mayBeStrings: true,
  trimsColumnNames: true,
  canShadowBooleans: false,
  quotesHoldPaths: false,
  caseRulesVary: true,
  reachesOneDatabase: false,
  onlyTablesKeepCase: true,
  databaseMayOmitSchema: false,
  schemasHoldCatalogs: false,
  cteNeedsDeclaredSpelling: true,
};

export const scopes: Scopes = {
  aliasesVisibleFrom: 'group-by',
  schemaMayQualifyAlias: true,
  seesInsideAliasedJoin: false,
  dotReadsStructFields: false,
  namesUnaliasedSubqueries: false,
  expressionsSeeItems: true,
  stopsAtNearestTable: false,
  hasAliasQualifier: false,
  tableNameIsRow: false,
  unknownNameCanBeCall: false,
  unknownQuotedNameIsString: false,
  allowsUngroupedColumns: true,
  crashesOnBareSubqueryInHaving: true,
  joinConditionsSeeWholeFrom: false,
  fromCanNameArray: false,
  subqueriesAreLateral: false,
  havingPrefersAliases: true,
  havingSeesOnlyKeys: true,
  sortPrefersAnyOutput: false,
  ctesAreAlwaysRecursive: false,
  ctesSeeLaterOnes: false,
  ctesResolveWhereUsed: false,
  joinConditionsAreLateral: false,
  onlyLastArmRecurses: false,
  seesUnaliasedItems: true,
};

export const columns: Columns = {
  expressionName: 'constant',
  textName: 'unless-constant',
  mergedOrder: 'first-by-table',
  valuesName: (position) => `column_${position}`,
  valuesNamedAfterRow: 'by-server',
  namedAfterField: true,
  expressionsCanSpread: false,
  functionRowsSpread: false,
  functionKeepsOwnName: false,
  dropsSurplusNames: false,
  unnestNamesItsColumn: false,
  numbersNamesakesInJoins: false,
  rightJoinListsRightFirst: true,
  firstNameWins: false,
  madeUpNamesCanBePlain: true,
  tableColumnNamedAsWritten: true,
  subqueryNamedAfterSql: false,
};

export const comparisons: Comparisons = {
  stringTypeIsNumeric: false,
  literalCollationCanWin: true,
  listContainsIsIn: false,
  rowsMatchNulls: false,
};
