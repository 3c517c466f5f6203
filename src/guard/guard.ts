import type { Access } from '../policy/access.js';
import type { Caller } from '../policy/caller.js';
import { confine } from '../policy/confine/confine.js';
import { hashParameters } from '../policy/mask-key.js';
import { Policy, type PolicyOptions } from '../policy/policy.js';
import type { Relationship } from '../semantic/model.js';
import { bind } from '../sql/bind/bind.js';
import type { TableName } from '../sql/catalog.js';
import { NONE } from '../sql/syntax/build.js';
import { parse } from '../sql/syntax/parse.js';
import { SqlSyntaxError } from '../sql/syntax/syntax-error.js';
import type { Expr, Query } from '../sql/syntax/tree.js';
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
import { columnKeys } from './filters/scan-column.js';
import { originsOf } from './origins.js';
import { relationshipCheck } from './relationships/relationship-check.js';
import { Report } from './report.js';
import type { CheckedQuery, Findings, Verdict } from './verdict.js';

export interface GuardOptions extends PolicyOptions {
  readonly relationships?: readonly Relationship[] | undefined;
  /** The key of the `hash` mask. A guard whose queries are never run needs none. */
  readonly maskKey?: string | undefined;
}

/** Judges queries for one contract and one state of a database. It does no input or output. */
export interface Guard {
  readonly policy: Policy;
  /** A tree is one that the gateway built. */
  check(query: string | Query, caller: Caller): Verdict;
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

/** In characters. A caller's values are printed again for each scan. */
const MOST_PRINTED_VALUES = 4_000_000;

/** It throws an `InvalidFileError` for a policy that does not bind, unless it replaces one that did. */
export function createGuard(options: GuardOptions): Guard {
  const { contract, catalog, dialect, relationships = [], maskKey } = options;
  const policy = new Policy(options);
  const { schema, tables } = policy;
  const permitted = permittedNames(contract.semantic.allowed_functions, catalog);
  const checkRelationships = relationshipCheck(relationships, tables, dialect);
  const maskParameters = maskKey ? hashParameters(maskKey) : [];

  function inspect(query: string | Query, access: Access, report: Report): CheckedQuery | null {
    const isBuilt = typeof query !== 'string';
    // With no catalog, a table is known to have the columns that its row rules name.
    const presumed = (table: TableName): string[] =>
      access.policyOf(table).filters.flatMap(({ column }) => columnKeys(column, dialect));
    const bound = bind(isBuilt ? query : parse(query, dialect), schema, presumed);
    const scans = checkTables(bound.scans, access, report);
    checkFunctions(bound, permitted, report);
    // What the other checks say depends on the tables' columns, which would tell of a table that is closed.
    if (scans.length < bound.scans.length) return null;
    const read = [...new Set(scans.map(({ table }) => table))];
    const replacements = new Map<Expr, Expr>();
    const rules = access.rulesFor(read);
    const inspection: Inspection = { bound, schema, access, isBuilt, scans, rules, report, replacements };
    for (const check of CHECKS) check(inspection);
    if (!isBuilt) checkRelationships(inspection);
    if (access.caller.key.length * scans.length > MOST_PRINTED_VALUES) {
      const message =
        'Your access policy is too long to repeat for this many reads of tables. Read each once, in a CTE.';
      report.refuse('query-too-large', message, null);
    }
    if (report.blocked) return null;
    const { sql, needsMaskKey, readsMasked, needsOurSettings, complete, columnName } = confine(
      bound,
      schema,
      scans,
      replacements,
    );
    const nameOf = ({ schema, name }: TableName): TableName => ({ schema, name });
    return {
      sql,
      parameters: needsMaskKey ? maskParameters : NONE,
      readsMasked,
      needsOurSettings,
      complete,
      tables: read.map(nameOf),
      filtered: read.filter((table) => access.policyOf(table).filtered).map(nameOf),
      columnName,
      relativeTime: bound.clockRead,
      origins: () => originsOf(bound),
    };
  }

  return {
    policy,
    check(query, caller) {
      const report = new Report(typeof query === 'string' ? query : null);
      try {
        const checked = inspect(query, policy.accessFor(caller), report);
        const { violations, warnings, logMessages } = report.findings;
        if (checked) return { violations, warnings, logMessages, allowed: true, query: checked };
      } catch (error) {
        if (!(error instanceof SqlSyntaxError)) throw error;
        refuseStatement(report, error, contract.semantic.forbidden_operations);
      }
      return { ...report.findings, allowed: false };
    },
    access: (caller) => policy.accessFor(caller),
    checkResult: (query, caller, result) =>
      checkResult(policy.accessFor(caller).rulesFor(query.tables), result),
    get startupWarnings() {
      return policy.warnings();
    },
  };
}
