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
  systemColumns: ['rowid'],
  defaultDatabase: 'memory',
  refusesEmpty: true,
  mayBeStrings: true,
  trimsColumnNames: false,
  canShadowBooleans: false,
  quotesHoldPaths: false,
  caseRulesVary: false,
  reachesOneDatabase: false,
  onlyTablesKeepCase: false,
  databaseMayOmitSchema: true,
  schemasHoldCatalogs: false,
  cteNeedsDeclaredSpelling: false,
};

export const scopes: Scopes = {
  aliasesVisibleFrom: 'select',
  schemaMayQualifyAlias: false,
  seesInsideAliasedJoin: false,
  dotReadsStructFields: true,
  namesUnaliasedSubqueries: true,
  expressionsSeeItems: true,
  stopsAtNearestTable: false,
  hasAliasQualifier: true,
  tableNameIsRow: true,
  unknownNameCanBeCall: true,
  unknownQuotedNameIsString: false,
  allowsUngroupedColumns: false,
  crashesOnBareSubqueryInHaving: false,
  joinConditionsSeeWholeFrom: false,
  fromCanNameArray: false,
  subqueriesAreLateral: true,
  havingPrefersAliases: true,
  havingSeesOnlyKeys: true,
  sortPrefersAnyOutput: false,
  ctesAreAlwaysRecursive: false,
  ctesSeeLaterOnes: false,
  ctesResolveWhereUsed: false,
  joinConditionsAreLateral: true,
  onlyLastArmRecurses: true,
  seesUnaliasedItems: false,
};

export const columns: Columns = {
  expressionName: 'unknown',
  textName: 'none',
  mergedOrder: 'in-place',
  valuesName: (position) => `col${position}`,
  valuesNamedAfterRow: 'never',
  namedAfterField: false,
  expressionsCanSpread: true,
  functionRowsSpread: false,
  functionKeepsOwnName: true,
  dropsSurplusNames: true,
  unnestNamesItsColumn: true,
  numbersNamesakesInJoins: false,
  rightJoinListsRightFirst: false,
  firstNameWins: true,
  madeUpNamesCanBePlain: false,
  tableColumnNamedAsWritten: false,
  subqueryNamedAfterSql: true,
};

export const comparisons: Comparisons = {
  stringTypeIsNumeric: false,
  literalCollationCanWin: false,
  listContainsIsIn: true,
  rowsMatchNulls: true,
};
