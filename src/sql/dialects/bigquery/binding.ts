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
  systemColumns: [],
  defaultDatabase: null,
  refusesEmpty: false,
  mayBeStrings: false,
  trimsColumnNames: false,
  canShadowBooleans: false,
  quotesHoldPaths: true,
  caseRulesVary: false,
  reachesOneDatabase: false,
  onlyTablesKeepCase: false,
  databaseMayOmitSchema: false,
  schemasHoldCatalogs: false,
  cteNeedsDeclaredSpelling: false,
};

export const scopes: Scopes = {
  aliasesVisibleFrom: 'group-by',
  schemaMayQualifyAlias: false,
  seesInsideAliasedJoin: false,
  dotReadsStructFields: true,
  namesUnaliasedSubqueries: false,
  expressionsSeeItems: true,
  stopsAtNearestTable: false,
  hasAliasQualifier: false,
  tableNameIsRow: true,
  unknownNameCanBeCall: false,
  unknownQuotedNameIsString: false,
  allowsUngroupedColumns: false,
  crashesOnBareSubqueryInHaving: false,
  joinConditionsSeeWholeFrom: false,
  fromCanNameArray: true,
  subqueriesAreLateral: false,
  havingPrefersAliases: true,
  havingSeesOnlyKeys: false,
  sortPrefersAnyOutput: false,
  ctesAreAlwaysRecursive: false,
  ctesSeeLaterOnes: false,
  ctesResolveWhereUsed: false,
  joinConditionsAreLateral: false,
  onlyLastArmRecurses: false,
  seesUnaliasedItems: false,
};

export const columns: Columns = {
  expressionName: 'unknown',
  textName: 'none',
  mergedOrder: 'first-as-listed',
  valuesName: (position) => `column${position + 1}`,
  valuesNamedAfterRow: 'never',
  namedAfterField: true,
  expressionsCanSpread: false,
  functionRowsSpread: false,
  functionKeepsOwnName: false,
  dropsSurplusNames: false,
  unnestNamesItsColumn: false,
  numbersNamesakesInJoins: false,
  rightJoinListsRightFirst: false,
  firstNameWins: false,
  madeUpNamesCanBePlain: false,
  tableColumnNamedAsWritten: false,
  subqueryNamedAfterSql: false,
};

export const comparisons: Comparisons = {
  stringTypeIsNumeric: false,
  literalCollationCanWin: false,
  listContainsIsIn: false,
  rowsMatchNulls: false,
};
