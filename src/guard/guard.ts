import type { Contract } from '../contract/contract.js';
import { contractTables } from '../contract/contract-tables.js';
import type { Access } from '../policy/access.js';
import type { Caller } from '../policy/caller.js';
import type { Relationship } from '../semantic/model.js';
import { bind } from '../sql/bind/bind.js';
import { createSchema } from '../sql/bind/schema.js';
import type { Catalog } from '../sql/catalog.js';
import type { Dialect } from '../sql/dialect.js';
import { restoreColumnName } from '../sql/print/column-names.js';
import { print } from '../sql/print/print.js';
import { parse } from '../sql/syntax/parse.js';
import { SqlSyntaxError } from '../sql/syntax/syntax-error.js';
import { type CallerView, viewFor } from './caller-view.js';
import type { Inspection } from './check.js';
import { checkBlockedColumns } from './checks/blocked-columns.js';
import { checkFilterValues } from './checks/filter-values.js';
import { checkFunctions, permittedNames } from './checks/functions.js';
import { checkLimit } from './checks/limit.js';
import { checkMaxJoins } from './checks/max-joins.js';
import { checkPivotValues } from './checks/pivot.js';
import { checkRequiredFilters } from './checks/required-filter.js';
import { checkResult, type FetchedResult } from './checks/result.js';
import { checkSelectStar } from './checks/select-star.js';
import { refuseStatement } from './checks/statement.js';
import { checkSystemColumns } from './checks/system-columns.js';
import { checkTables } from './checks/tables.js';
import { checkUnknownColumns } from './checks/unknown-columns.js';
import { originsOf } from './origins.js';
import { relationshipCheck } from './relationships/relationship-check.js';
import { Report } from './report.js';
import { startupWarnings } from './startup-warnings.js';
import { substitutionsFor } from './substitutions.js';
import type { CheckedQuery, Findings, Verdict } from './verdict.js';

export interface GuardOptions {
  readonly contract: Contract;
  /** Null checks against the contract's own names, and takes any name that could be a blocked column for one. */
  readonly catalog: Catalog | null;
  readonly dialect: Dialect;
  readonly relationships?: readonly Relationship[] | undefined;
  readonly lenient?: boolean | undefined;
}

/** Judges queries for one contract and one state of a database. It does no input or output. */
export interface Guard {
  check(sql: string, caller: Caller): Verdict;
  access(caller: Caller): Access;
  /** Applies the result checks to the rows of a query that `check` allowed. */
  checkResult(query: CheckedQuery, caller: Caller, result: FetchedResult): Findings;
  readonly startupWarnings: readonly string[];
}

const CHECKS: readonly ((inspection: Inspection) => void)[] = [
  checkRequiredFilters,
  checkFilterValues,
  checkSelectStar,
  checkBlockedColumns,
  checkSystemColumns,
  checkUnknownColumns,
  checkLimit,
  checkMaxJoins,
  checkPivotValues,
];

const MOST_CALLERS = 1000;

export function createGuard({
  contract,
  catalog,
  dialect,
  relationships = [],
  lenient = false,
}: GuardOptions): Guard {
  const tables = contractTables(contract, catalog);
  const schema = createSchema(dialect, catalog, tables.all);
  const permitted = permittedNames(contract.semantic.allowed_functions, catalog);
  const checkRelationships = relationshipCheck(relationships, tables, dialect);
  const views = new Map<string, CallerView>();

  function viewOf(caller: Caller): CallerView {
    let known = views.get(caller.key);
    if (!known) {
      known = viewFor({ contract, catalog, caller, lenient }, dialect);
      if (views.size >= MOST_CALLERS) views.delete(views.keys().next().value ?? '');
      views.set(caller.key, known);
    }
    return known;
  }

  function inspect(
    sql: string,
    { access, presumed, readable, rulesFor }: CallerView,
    report: Report,
  ): CheckedQuery | null {
    const bound = bind(parse(sql, dialect), schema, presumed);
    const scans = checkTables(bound.scans, access, readable, report);
    checkFunctions(bound, permitted, report);
    // What the other checks say depends on the tables' columns, which would tell of a table that is closed.
    if (scans.length < bound.scans.length) return null;
    const read = [...new Set(scans.map(({ table }) => table))];
    const inspection: Inspection = {
      bound,
      schema,
      access,
      lenient,
      scans,
      rules: rulesFor(read),
      report,
      replacements: new Map(),
    };
    for (const check of CHECKS) check(inspection);
    checkRelationships(inspection);
    if (report.blocked) return null;
    const substitutions = substitutionsFor(inspection);
    return {
      sql: print(bound.query, dialect, substitutions),
      tables: read.map(({ schema, name }) => ({ schema, name })),
      columnName: (name) => restoreColumnName(name, dialect, substitutions.tables),
      relativeTime: bound.clockRead,
      origins: () => originsOf(bound),
    };
  }

  return {
    check(sql, caller) {
      const report = new Report(sql);
      try {
        const query = inspect(sql, viewOf(caller), report);
        if (query) return { ...report.findings, allowed: true, query };
      } catch (error) {
        if (!(error instanceof SqlSyntaxError)) throw error;
        refuseStatement(report, error, contract.semantic.forbidden_operations);
      }
      return { ...report.findings, allowed: false };
    },
    access: (caller) => viewOf(caller).access,
    checkResult: (query, caller, result) =>
      checkResult(viewOf(caller).rulesFor(query.tables.flatMap((table) => tables.find(table) ?? [])), result),
    startupWarnings: startupWarnings(contract, catalog, tables, lenient),
  };
}
