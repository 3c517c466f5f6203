import { asWritten, lowerAscii } from '../name-case.js';
import type { Columns } from '../questions/columns.js';
import type { Comparisons } from '../questions/comparisons.js';
import type { Names } from '../questions/names.js';
import type { Scopes } from '../questions/scopes.js';

export const names: Names = {
  key: lowerAscii,
  fold: asWritten,
  unquotedSpelling: asWritten,
  defaultSchemas: ['main'],
  systemColumns: ['rowid', 'oid', '_rowid_'],
  defaultDatabase: null,
  refusesEmpty: false,
  mayBeStrings: true,
  trimsColumnNames: false,
  canShadowBooleans: true,
  quotesHoldPaths: false,
  caseRulesVary: false,
  reachesOneDatabase: false,
  onlyTablesKeepCase: false,
  databaseMayOmitSchema: false,
  schemasHoldCatalogs: false,
  cteNeedsDeclaredSpelling: false,
};

export const scopes: Scopes = {
  aliasesVisibleFrom: 'where',
  schemaMayQualifyAlias: true,
  seesInsideAliasedJoin: true,
  dotReadsStructFields: false,
  namesUnaliasedSubqueries: false,
  expressionsSeeItems: true,
  stopsAtNearestTable: false,
  hasAliasQualifier: false,
  tableNameIsRow: false,
  unknownNameCanBeCall: false,
  unknownQuotedNameIsString: true,
  allowsUngroupedColumns: true,
  crashesOnBareSubqueryInHaving: false,
  joinConditionsSeeWholeFrom: true,
  fromCanNameArray: false,
  subqueriesAreLateral: false,
  havingPrefersAliases: false,
  havingSeesOnlyKeys: false,
  sortPrefersAnyOutput: false,
  ctesAreAlwaysRecursive: true,
  ctesSeeLaterOnes: true,
  ctesResolveWhereUsed: true,
  joinConditionsAreLateral: false,
  onlyLastArmRecurses: false,
  seesUnaliasedItems: false,
};

export const columns: Columns = {
  expressionName: 'collated-column',
  textName: 'up-to-next-token',
  mergedOrder: 'in-place',
  valuesName: (position) => `column${position + 1}`,
  valuesNamedAfterRow: 'if-columns',
  namedAfterField: true,
  expressionsCanSpread: false,
  functionRowsSpread: false,
  functionKeepsOwnName: false,
  dropsSurplusNames: false,
  unnestNamesItsColumn: false,
  numbersNamesakesInJoins: true,
  rightJoinListsRightFirst: false,
  firstNameWins: true,
  madeUpNamesCanBePlain: false,
  tableColumnNamedAsWritten: false,
  subqueryNamedAfterSql: false,
};

export const comparisons: Comparisons = {
  stringTypeIsNumeric: true,
  literalCollationCanWin: false,
  listContainsIsIn: false,
  rowsMatchNulls: false,
};
