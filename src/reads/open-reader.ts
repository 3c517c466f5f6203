import { SetupError } from '../common/setup-error.js';
import type { Contract } from '../contract/contract.js';
import type { CallOptions, Engine, Plan } from '../engines/engine.js';
import { EngineError } from '../engines/engine-error.js';
import { createGuard, type Guard } from '../guard/guard.js';
import type { CheckedQuery, Findings, Verdict } from '../guard/verdict.js';
import type { Access } from '../policy/access.js';
import type { Caller } from '../policy/caller.js';
import { MASK_KEY_VARIABLE } from '../policy/mask-key.js';
import type { Relationship } from '../semantic/model.js';
import type { Catalog } from '../sql/catalog.js';
import type { Dialect } from '../sql/dialect.js';
import { foreignConnectionViolations } from './foreign-connection.js';
import { LiveSchema } from './live-schema.js';
import { hasPlanLimits, planViolations } from './plan-limits.js';
import { bindingNotice, probePolicy } from './policy-health.js';
import { DEFAULT_READ_LIMITS, type ReadLimits } from './read-limits.js';
import type { Inspection, ReadOutcome, ReadRequest } from './read-outcome.js';
import type { Reader } from './reader.js';
import { hasRules, scrubbedMessage } from './scrub.js';

export interface ReaderOptions {
  readonly maxRows?: number | undefined;
  readonly maxBytes?: number | undefined;
  readonly contract: Contract;
  readonly engine: Engine;
  readonly relationships?: readonly Relationship[] | undefined;
  readonly lenient?: boolean | undefined;
  /** The key of the `hash` mask. `COUNTERSIGN_MASK_KEY` by default. */
  readonly maskKey?: string | undefined;
  /** Is told when a change of the schema closes tables, and when they open again. */
  readonly onError?: ((error: unknown) => void) | undefined;
}

interface Guarded {
  readonly catalog: Catalog;
  readonly guard: Guard;
}

const PLAINER_QUERY =
  'Leave such columns out, and in conditions and joins compare only plain columns and constants.';

const NO_FINDINGS: Findings = { violations: [], warnings: [], logMessages: [] };

export async function openReader(options: ReaderOptions): Promise<Reader> {
  const { contract, engine, relationships = [], lenient = false, onError } = options;
  const maskKey = options.maskKey ?? process.env[MASK_KEY_VARIABLE];
  const schema = await LiveSchema.open<Guarded>(engine, (catalog, before) => {
    const memory = before?.guard.policy.memory;
    const guard = createGuard({
      contract,
      catalog,
      dialect: engine.dialect,
      relationships,
      lenient,
      maskKey,
      memory,
    });
    const notice = before && bindingNotice(before.guard.policy, guard.policy);
    if (notice) onError?.(new SetupError(notice));
    return { catalog, guard };
  });
  await probePolicy(schema.cached.guard.policy, engine, maskKey);
  const seconds = contract.resources?.max_query_time_seconds;
  return new GovernedReader(contract, engine, schema, {
    maxRows: options.maxRows ?? DEFAULT_READ_LIMITS.maxRows,
    maxBytes: options.maxBytes ?? DEFAULT_READ_LIMITS.maxBytes,
    timeoutMs: seconds ? Math.ceil(seconds * 1000) : DEFAULT_READ_LIMITS.timeoutMs,
  });
}

class GovernedReader implements Reader {
  constructor(
    private readonly contract: Contract,
    private readonly engine: Engine,
    private readonly schema: LiveSchema<Guarded>,
    private readonly limits: ReadLimits,
  ) {}

  get dialect(): Dialect {
    return this.engine.dialect;
  }

  get warnings(): readonly string[] {
    return this.schema.cached.guard.startupWarnings;
  }

  async catalog(): Promise<Catalog> {
    return (await this.schema.affordable()).catalog;
  }

  async access(caller: Caller): Promise<Access> {
    return (await this.schema.affordable()).guard.access(caller);
  }

  cachedAccess(caller: Caller): Access {
    return this.schema.cached.guard.access(caller);
  }

  async inspect(request: ReadRequest): Promise<Inspection> {
    const guarded = await this.schema.recent();
    const inspection = await this.#inspect(guarded.guard, request);
    const latest = inspection.query ? guarded : await this.schema.current();
    return latest === guarded ? inspection : this.#inspect(latest.guard, request);
  }

  async run(request: ReadRequest): Promise<ReadOutcome> {
    const access = this.cachedAccess(request.caller);
    try {
      // A new column can bring a table under a rule, so these callers get no second of grace: their
      // rows are dropped if the schema turns out to have changed. That takes an engine that can tell cheaply.
      const ruled = hasRules(access) && !this.engine.schemaKeptMs;
      const guarded = ruled ? this.schema.cached : await this.schema.recent();
      const outcome = await this.#run(guarded.guard, request);
      const version = outcome.kind === 'rows' ? outcome.result.schemaVersion : undefined;
      const mustCheck = ruled ? !this.schema.matches(guarded, version) : mayBeStale(outcome);
      const latest = mustCheck ? await this.schema.current() : guarded;
      return latest === guarded ? outcome : await this.#run(latest.guard, request);
    } catch (error) {
      return failure(error, access, NO_FINDINGS);
    }
  }

  #check(guard: Guard, { sql, caller }: ReadRequest): Verdict {
    const verdict = guard.check(sql, caller);
    if (!this.engine.isForeign || !verdict.allowed) return verdict;
    const violations = foreignConnectionViolations(verdict.query, PLAINER_QUERY);
    return violations.length === 0 ? verdict : { ...findingsOf(verdict), violations, allowed: false };
  }

  async #inspect(guard: Guard, request: ReadRequest): Promise<Inspection> {
    const verdict = this.#check(guard, request);
    const unplanned = { ...findingsOf(verdict), query: null, engineError: null, plan: null };
    if (!verdict.allowed) return { ...unplanned, engineChecked: false };
    const access = guard.access(request.caller);
    try {
      const plan = await this.engine.plan(verdict.query.sql, this.#callOptions(request, verdict.query));
      const violations = planViolations(plan, this.contract, access);
      const query = violations.length === 0 ? verdict.query : null;
      const warnings = verdict.warnings.concat(
        plan.unplanned ? { code: 'not-planned', message: plan.unplanned } : [],
      );
      return {
        ...unplanned,
        violations,
        warnings,
        query,
        engineChecked: true,
        plan: access.hasRowRules ? null : plan,
      };
    } catch (error) {
      // A database that did not answer has said nothing about the query.
      if (
        !(error instanceof EngineError) ||
        ['connection', 'resources', 'timeout', 'cancelled'].includes(error.fault)
      )
        throw error;
      return { ...unplanned, engineChecked: true, engineError: scrubbedMessage(error, access) };
    }
  }

  async #run(guard: Guard, request: ReadRequest): Promise<ReadOutcome> {
    const verdict = this.#check(guard, request);
    const findings = findingsOf(verdict);
    if (!verdict.allowed) return { ...findings, kind: 'blocked', stage: 'guard' };
    const { query } = verdict;
    const access = guard.access(request.caller);
    const call = this.#callOptions(request, query);
    try {
      let plan: Plan | null = null;
      if (hasPlanLimits(this.contract)) {
        plan = await this.engine.plan(query.sql, call);
        const violations = planViolations(plan, this.contract, access);
        if (violations.length > 0) return { ...findings, violations, kind: 'blocked', stage: 'plan' };
      }
      const maxRows = Math.min(request.maxRows ?? Number.POSITIVE_INFINITY, this.limits.maxRows);
      const read = await this.engine.read(query.sql, {
        ...call,
        maxRows,
        maxBytes: this.limits.maxBytes,
        ...request.caps,
        withSchemaVersion: hasRules(access),
      });
      const result = {
        ...read,
        columns: read.columns.map((column) => ({ ...column, name: query.columnName(column.name) })),
      };
      const checked = guard.checkResult(query, request.caller, { ...result, cut: result.cutBy !== null });
      const all = {
        violations: checked.violations,
        warnings: [...findings.warnings, ...checked.warnings],
        logMessages: [...findings.logMessages, ...checked.logMessages],
      };
      if (all.violations.length > 0)
        return { ...all, kind: 'blocked', stage: 'result', tables: query.tables };
      return { ...all, kind: 'rows', query, result, plan };
    } catch (error) {
      return { ...failure(error, access, findings), tables: query.tables };
    }
  }

  #callOptions({ signal, caller }: ReadRequest, { parameters }: CheckedQuery): CallOptions {
    return { timeoutMs: this.limits.timeoutMs, signal, principal: caller.principal, parameters };
  }
}

const findingsOf = ({ violations, warnings, logMessages }: Findings): Findings => ({
  violations,
  warnings,
  logMessages,
});

/** A table or column that the cached catalog lacks shows as one of these. */
function mayBeStale(outcome: ReadOutcome): boolean {
  return outcome.kind === 'blocked'
    ? outcome.stage === 'guard'
    : outcome.kind === 'error' && outcome.fault === 'invalid';
}

function failure(error: unknown, access: Access, findings: Findings): ReadOutcome & { kind: 'error' } {
  if (!(error instanceof EngineError)) throw error;
  return { ...findings, kind: 'error', fault: error.fault, message: scrubbedMessage(error, access) };
}
