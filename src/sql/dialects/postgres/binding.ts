import { asWritten, cutToBytes, lowerAscii, lowerCase } from '../name-case.js';
import type { Columns } from '../questions/columns.js';
import type { Comparisons } from '../questions/comparisons.js';
import type { Names } from '../questions/names.js';
import type { Scopes } from '../questions/scopes.js';

export const names: Names = {
  key: asWritten,
  fold: (written, quoted) => cutToBytes(quoted ? written : lowerAscii(written), 63),
  unquotedSpelling: lowerCase,
  defaultSchemas: ['public'],
  systemColumns: ['ctid', 'xmin', 'xmax', 'cmin', 'cmax', 'tableoid'],
  defaultDatabase: null,
  refusesEmpty: false,
  mayBeStrings: false,
  trimsColumnNames: false,
  canShadowBooleans: false,
  quotesHoldPaths: false,
  caseRulesVary: false,
  reachesOneDatabase: true,
  onlyTablesKeepCase: false,
  databaseMayOmitSchema: false,
  schemasHoldCatalogs: false,
  cteNeedsDeclaredSpelling: false,
};

export const scopes: Scopes = {
  aliasesVisibleFrom: 'group-by',
  schemaMayQualifyAlias: false,
  seesInsideAliasedJoin: false,
  dotReadsStructFields: false,
  namesUnaliasedSubqueries: false,
  expressionsSeeItems: false,
  stopsAtNearestTable: true,
  hasAliasQualifier: false,
  tableNameIsRow: true,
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
  ctesSeeLaterOnes: true,
  ctesResolveWhereUsed: false,
  joinConditionsAreLateral: false,
  onlyLastArmRecurses: true,
  seesUnaliasedItems: false,
};

export const columns: Columns = {
  expressionName: 'function-or-type',
  textName: 'none',
  mergedOrder: 'first-as-listed',
  valuesName: (position) => `column${position + 1}`,
  valuesNamedAfterRow: 'never',
  namedAfterField: true,
  expressionsCanSpread: false,
  functionRowsSpread: true,
  functionKeepsOwnName: false,
  dropsSurplusNames: false,
  unnestNamesItsColumn: true,
  numbersNamesakesInJoins: false,
  rightJoinListsRightFirst: false,
  firstNameWins: false,
  madeUpNamesCanBePlain: true,
  tableColumnNamedAsWritten: false,
  subqueryNamedAfterSql: false,
};

export const comparisons: Comparisons = {
  stringTypeIsNumeric: false,
  literalCollationCanWin: false,
  listContainsIsIn: false,
  rowsMatchNulls: false,
};
