import { messageOf } from '../common/setup-error.js';
import type { Contract } from '../contract/contract.js';
import { createGuard } from '../guard/guard.js';
import { MetricCompiler } from '../metrics/index.js';
import { type CallerClaims, callerOf } from '../policy/caller.js';
import type { Reader } from '../reads/reader.js';
import type { DecomposedMetric } from '../semantic/attribution/identity.js';
import type { Metric, SemanticModel } from '../semantic/model.js';
import { findStale, type StaleFinding } from '../semantic/staleness.js';
import type { Dialect } from '../sql/dialect.js';
import { standpointOf } from '../tools/metrics/compiling.js';
import type { Example } from './corpus/example.js';
import { type DriftReport, driftReport, findDrift } from './drift.js';
import {
  type ReconcileOptions,
  type Reconciliation,
  reconcile,
  reconcilingGuard,
} from './metrics/reconcile.js';
import { type ReconciliationReport, reconcileDeclared } from './metrics/reconcile-declared.js';
import { type AnswerOptions, type AnswerReport, checkAnswers } from './passes/check-answers.js';
import type { Inspector } from './passes/judge-example.js';
import { ValidationReport } from './passes/validate.js';
import {
  checkSensitivity,
  type SensitiveMetric,
  type SensitivityOptions,
  type SensitivityReport,
} from './sensitivity/check-sensitivity.js';
import { checkDeclaredSensitivity } from './sensitivity/declared-sensitivity.js';
import { shadowTableFaults } from './sensitivity/shadow-tables.js';
import { checkWrites, type StartUpReport } from './start-up.js';
import type { RunOptions, Target } from './target.js';

export interface StaleOptions {
  /** 90 by default. */
  readonly staleAfterDays?: number | undefined;
  readonly now?: Date | undefined;
}

/** What can be checked with no database. */
export interface StaticVerifier {
  /** What loaded but probably does not do what its author meant. */
  readonly warnings: readonly string[];
  /** Pass 1: the guard, then the database's planner if there is one. It runs no query. */
  validateExamples(examples: readonly Example[], options?: RunOptions): Promise<ValidationReport>;
  /** The domains, metrics and impacts that were never reviewed, or too long ago. */
  findStale(options?: StaleOptions): StaleFinding[];
  /** A metric of the semantic layer, for reconciliation and attribution. Throws if there is none. */
  metric(name: string): Metric;
  /** A sentence for each table of a `sensitivity` shadow that the caller cannot read. It runs nothing. */
  validateSensitivityTables(metric?: SensitiveMetric | null, caller?: CallerClaims): string[];
}

/** One contract on one database. Close it when done. */
export interface Verifier extends StaticVerifier {
  /** Pass 2: runs the valid examples that have certified answers, as the guard printed them. */
  checkExampleAnswers(validation: ValidationReport, options?: AnswerOptions): Promise<AnswerReport>;
  /** Checks that a metric equals its operands, each measured by a query. */
  reconcileDecomposition(metric: DecomposedMetric, options: ReconcileOptions): Promise<Reconciliation>;
  /** The same for each metric that has `reconcile`. */
  reconcileMetrics(options?: RunOptions): Promise<ReconciliationReport>;
  /** Whether a query's result moves as each of the metric's `sensitivity` entries expects. */
  checkSensitivity(
    metric: SensitiveMetric,
    sql: string,
    options?: SensitivityOptions,
  ): Promise<SensitivityReport>;
  /** The same for each metric that has entries: on the valid examples that name it, or else on its total. */
  checkMetricSensitivity(validation?: ValidationReport, options?: RunOptions): Promise<SensitivityReport>;
  checkSchemaDrift(): Promise<DriftReport>;
  /** Whether the declared writes fit the database, as a gateway checks at start. */
  checkStartUp(): Promise<StartUpReport>;
  close(): Promise<void>;
}

interface Subject {
  readonly contract: Contract;
  readonly model: SemanticModel;
  readonly warnings: readonly string[];
}

function inspecting(
  inspector: Inspector,
  { contract, model, warnings }: Subject,
  concurrency: number,
  { dialect, cachedAccess }: Pick<Reader, 'dialect' | 'cachedAccess'>,
): StaticVerifier {
  return {
    warnings,
    validateExamples: (examples, options) =>
      ValidationReport.of(examples, inspector, { ...options, concurrency, model }),
    findStale: ({ now = new Date(), staleAfterDays } = {}) =>
      findStale(contract.semantic.domains, model, now, staleAfterDays),
    validateSensitivityTables(metric, claims) {
      const access = cachedAccess(callerOf(contract, claims));
      return (metric ? [metric] : model.metrics).flatMap((each) =>
        shadowTableFaults(each, access, dialect, true),
      );
    },
    metric(name) {
      const metric = model.metrics.find((each) => each.name === name);
      if (!metric) throw new RangeError(`The semantic layer has no metric named ${name}.`);
      return metric;
    },
  };
}

export function createStaticVerifier(subject: Subject, dialect: Dialect, lenient: boolean): StaticVerifier {
  const { contract, model } = subject;
  const guard = createGuard({
    contract,
    catalog: null,
    dialect,
    relationships: model.relationships,
    lenient,
  });
  const inspector: Inspector = {
    contract,
    planner: null,
    compile: () =>
      Promise.reject(new Error('A metric request is compiled against a database, and there is none.')),
    async inspect({ sql, caller }) {
      const verdict = guard.check(sql, caller);
      const query = verdict.allowed ? verdict.query : null;
      return { ...verdict, query, engineChecked: false, engineError: null, plan: null };
    },
  };
  return inspecting(inspector, { ...subject, warnings: [...subject.warnings, ...guard.startupWarnings] }, 1, {
    dialect,
    cachedAccess: guard.access,
  });
}

export function createVerifier(target: Target & Subject, close: () => Promise<void>): Verifier {
  const { contract, model, reader, concurrency } = target;
  const compiler = new MetricCompiler({ model, contract });
  const inspector: Inspector = {
    contract,
    planner: target,
    inspect: (request) => reader.inspect(request),
    compile: async (request, caller) =>
      compiler.compile(request, await standpointOf({ reader, caller })).query,
  };
  return {
    ...inspecting(inspector, target, concurrency, {
      dialect: reader.dialect,
      cachedAccess: (caller) => reader.cachedAccess(caller),
    }),
    checkExampleAnswers: async (validation, options = {}) =>
      checkAnswers(target, ValidationReport.clearedBy(inspector, validation), options),
    reconcileDecomposition: async (metric, options) =>
      reconcile(target, await reconcilingGuard(target), metric, options),
    reconcileMetrics: (options = {}) => reconcileDeclared(target, options),
    checkSensitivity: (metric, sql, options = {}) => checkSensitivity(target, metric, sql, options),
    checkMetricSensitivity: async (validation, options = {}) =>
      checkDeclaredSensitivity(
        target,
        inspector,
        validation ? ValidationReport.clearedBy(inspector, validation) : [],
        options,
      ),
    checkStartUp: async () => checkWrites(contract, await reader.catalog()),
    checkSchemaDrift: () =>
      reader.catalog().then(
        (catalog) => findDrift(contract, model, catalog),
        (error: unknown) => driftReport([], [{ schema: null, table: null, reason: messageOf(error) }]),
      ),
    close,
  };
}
