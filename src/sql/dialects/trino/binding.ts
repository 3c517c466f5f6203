import { asWritten, lowerCase } from '../name-case.js';
import type { Columns } from '../questions/columns.js';
import type { Comparisons } from '../questions/comparisons.js';
import type { Names } from '../questions/names.js';
import type { Scopes } from '../questions/scopes.js';

export const names: Names = {
  key: lowerCase,
  fold: asWritten,
  unquotedSpelling: lowerCase,
  defaultSchemas: [],
  systemColumns: ['$path', '$file_size', '$file_modified_time', '$partition', '$bucket'],
  defaultDatabase: null,
  refusesEmpty: false,
  mayBeStrings: false,
  trimsColumnNames: false,
  canShadowBooleans: false,
  quotesHoldPaths: false,
  caseRulesVary: true,
  reachesOneDatabase: false,
  onlyTablesKeepCase: false,
  databaseMayOmitSchema: false,
  schemasHoldCatalogs: true,
  cteNeedsDeclaredSpelling: true,
};

export const scopes: Scopes = {
  aliasesVisibleFrom: 'group-by',
  schemaMayQualifyAlias: false,
  seesInsideAliasedJoin: false,
  dotReadsStructFields: true,
  namesUnaliasedSubqueries: false,
  expressionsSeeItems: false,
  stopsAtNearestTable: false,
  hasAliasQualifier: false,
  tableNameIsRow: false,
  unknownNameCanBeCall: false,
  unknownQuotedNameIsString: false,
  allowsUngroupedColumns: false,
  crashesOnBareSubqueryInHaving: false,
  joinConditionsSeeWholeFrom: false,
  fromCanNameArray: false,
  subqueriesAreLateral: false,
  havingPrefersAliases: false,
  havingSeesOnlyKeys: false,
  sortPrefersAnyOutput: true,
  ctesAreAlwaysRecursive: false,
  ctesSeeLaterOnes: false,
  ctesResolveWhereUsed: false,
  joinConditionsAreLateral: false,
  onlyLastArmRecurses: true,
  seesUnaliasedItems: false,
};

export const columns: Columns = {
  expressionName: 'unknown',
  textName: 'none',
  mergedOrder: 'first-as-listed',
  valuesName: (position) => `_col${position}`,
  valuesNamedAfterRow: 'never',
  namedAfterField: true,
  expressionsCanSpread: false,
  functionRowsSpread: true,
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
