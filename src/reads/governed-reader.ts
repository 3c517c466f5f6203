import type { Contract } from '../contract/contract.js';
import { Deadline } from '../engines/deadline.js';
import type { CallOptions, Engine, Plan } from '../engines/engine.js';
import { EngineError, type EngineFault } from '../engines/engine-error.js';
import type { Guard } from '../guard/guard.js';
import type { CheckedQuery, Findings, Verdict } from '../guard/verdict.js';
import type { Access } from '../policy/access.js';
import type { Caller } from '../policy/caller.js';
import type { Catalog } from '../sql/catalog.js';
import type { Dialect } from '../sql/dialect.js';
import { foreignConnectionViolations } from './foreign-connection.js';
import type { LiveSchema } from './live-schema.js';
import { hasPlanLimits, planViolations } from './plan-limits.js';
import type { ReadLimits } from './read-limits.js';
import type { Inspection, ReadOutcome, ReadRequest } from './read-outcome.js';
import type { Reader } from './reader.js';
import { hasRules, operatorNotice, scrubbedMessage } from './scrub.js';
import { Turns } from './turns.js';

export interface Guarded {
  readonly catalog: Catalog;
  readonly guard: Guard;
}

/** What a call may take beyond its query's time limit, to wait, connect and check the schema. */
const GRACE_MS = 1000;

const UNANSWERED: readonly EngineFault[] = ['connection', 'busy', 'timeout', 'cancelled'];

const PLAINER_QUERY =
  'Leave such columns out, and in conditions and joins compare only plain columns and constants.';

const NO_FINDINGS: Findings = { violations: [], warnings: [], logMessages: [] };

export class GovernedReader implements Reader {
  readonly #turns: Turns;

  constructor(
    private readonly contract: Contract,
    private readonly engine: Engine,
    private readonly schema: LiveSchema<Guarded>,
    private readonly limits: ReadLimits,
    private readonly onError?: (error: unknown) => void,
  ) {
    this.#turns = Turns.of(engine);
  }

  get dialect(): Dialect {
    return this.engine.dialect;
  }

  get warnings(): readonly string[] {
    return this.schema.cached.guard.startupWarnings;
  }

  async catalog(): Promise<Catalog> {
    return (await this.#latest()).catalog;
  }

  async access(caller: Caller): Promise<Access> {
    return (await this.#latest()).guard.access(caller);
  }

  cachedAccess(caller: Caller): Access {
    return this.schema.cached.guard.access(caller);
  }

  inspect(request: ReadRequest): Promise<Inspection> {
    return this.#inTime(request.signal, async (deadline) => {
      const guarded = this.schema.isRecent ? this.schema.cached : await this.#current(deadline);
      const inspection = await this.#inspect(guarded.guard, request, deadline);
      const latest = inspection.query ? guarded : await this.#current(deadline);
      return latest === guarded ? inspection : this.#inspect(latest.guard, request, deadline);
    });
  }

  async run(request: ReadRequest): Promise<ReadOutcome> {
    const access = this.cachedAccess(request.caller);
    const deadline = this.#deadline(request.signal);
    let outcome: ReadOutcome | undefined;
    try {
      const guarded = this.schema.cached;
      outcome = await this.#run(guarded.guard, request, deadline);
      const latest = this.#mayBeStale(outcome, guarded, access) ? await this.#current(deadline) : guarded;
      return latest === guarded ? outcome : await this.#run(latest.guard, request, deadline);
    } catch (error) {
      const tables = outcome?.kind === 'rows' ? outcome.query.tables : outcome?.tables;
      return { ...this.#failure(error, request.caller, access, NO_FINDINGS), ...(tables && { tables }) };
    } finally {
      deadline.end();
    }
  }

  /** Whether an outcome must wait for a check of the schema, and be dropped if that has changed. */
  #mayBeStale(outcome: ReadOutcome, guarded: Guarded, access: Access): boolean {
    // These say nothing of the data.
    if (outcome.kind === 'error' && UNANSWERED.includes(outcome.fault)) return false;
    if (outcome.kind === 'rows' && this.schema.matches(guarded, outcome.result.schemaVersion)) return false;
    // A new column can bring a table under a rule, so callers with rules get no second of grace.
    const isDue = hasRules(access) ? !this.schema.isKept : !this.schema.isRecent;
    return isDue || guarded !== this.schema.cached || mayLackName(outcome, this.schema.isKept);
  }

  async #latest(): Promise<Guarded> {
    if (this.schema.isKept) return this.schema.cached;
    return this.#inTime(undefined, (deadline) => this.#current(deadline));
  }

  #check(guard: Guard, { sql, caller }: ReadRequest): Verdict {
    const verdict = guard.check(sql, caller);
    if (!this.engine.isForeign || !verdict.allowed) return verdict;
    const violations = foreignConnectionViolations(verdict.query, PLAINER_QUERY);
    return violations.length === 0 ? verdict : { ...findingsOf(verdict), violations, allowed: false };
  }

  #deadline(signal: AbortSignal | undefined): Deadline {
    const { timeoutMs } = this.limits;
    const late = (): EngineError =>
      new EngineError('timeout', `The database gave no answer in ${timeoutMs / 1000} s.`);
    return new Deadline(timeoutMs + GRACE_MS, signal, late);
  }

  async #inTime<T>(signal: AbortSignal | undefined, work: (deadline: Deadline) => Promise<T>): Promise<T> {
    const deadline = this.#deadline(signal);
    try {
      return await work(deadline);
    } finally {
      deadline.end();
    }
  }

  #current(deadline: Deadline): Promise<Guarded> {
    return deadline.race(() => this.schema.current());
  }

  #inTurn<T>(caller: Caller, deadline: Deadline, work: () => Promise<T>): Promise<T> {
    return deadline.race(() => this.#turns.take(caller, this.limits.timeoutMs, deadline.signal, work));
  }

  async #inspect(guard: Guard, request: ReadRequest, deadline: Deadline): Promise<Inspection> {
    const verdict = this.#check(guard, request);
    const unplanned = { ...findingsOf(verdict), query: null, engineError: null, plan: null };
    if (!verdict.allowed) return { ...unplanned, engineChecked: false };
    const access = guard.access(request.caller);
    try {
      const call = this.#callOptions(request, verdict.query, deadline);
      const plan = await this.#inTurn(request.caller, deadline, () =>
        this.engine.plan(verdict.query.sql, call),
      );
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
      if (!(error instanceof EngineError) || error.fault === 'resources' || UNANSWERED.includes(error.fault))
        throw error;
      return { ...unplanned, engineChecked: true, engineError: this.#shown(error, request.caller, access) };
    }
  }

  async #run(guard: Guard, request: ReadRequest, deadline: Deadline): Promise<ReadOutcome> {
    const verdict = this.#check(guard, request);
    const findings = findingsOf(verdict);
    if (!verdict.allowed) return { ...findings, kind: 'blocked', stage: 'guard' };
    const { query } = verdict;
    const access = guard.access(request.caller);
    const call = this.#callOptions(request, query, deadline);
    try {
      let plan: Plan | null = null;
      if (hasPlanLimits(this.contract)) {
        plan = await this.#inTurn(request.caller, deadline, () => this.engine.plan(query.sql, call));
        const violations = planViolations(plan, this.contract, access);
        if (violations.length > 0) return { ...findings, violations, kind: 'blocked', stage: 'plan' };
      }
      const maxRows = Math.min(request.maxRows ?? Number.POSITIVE_INFINITY, this.limits.maxRows);
      const withSchemaVersion = hasRules(access) || !this.schema.isRecent;
      const options = {
        ...call,
        maxRows,
        maxBytes: this.limits.maxBytes,
        ...request.caps,
        withSchemaVersion,
      };
      const read = await this.#inTurn(request.caller, deadline, () => this.engine.read(query.sql, options));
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
      return { ...this.#failure(error, request.caller, access, findings), tables: query.tables };
    }
  }

  #callOptions({ caller }: ReadRequest, { parameters }: CheckedQuery, { signal }: Deadline): CallOptions {
    return { timeoutMs: this.limits.timeoutMs, signal, principal: caller.principal, parameters };
  }

  #failure(
    error: unknown,
    caller: Caller,
    access: Access,
    findings: Findings,
  ): ReadOutcome & { kind: 'error' } {
    if (!(error instanceof EngineError)) throw error;
    return { ...findings, kind: 'error', fault: error.fault, message: this.#shown(error, caller, access) };
  }

  /** The caller's message. The operator hears of a cause that it leaves out, and of one that only they can mend. */
  #shown(error: EngineError, caller: Caller, access: Access): string {
    const message = scrubbedMessage(error, access);
    if (!error.message.startsWith(message) || error.fault === 'connection' || error.fault === 'resources')
      this.onError?.(operatorNotice(error, caller));
    return message;
  }
}

const findingsOf = ({ violations, warnings, logMessages }: Findings): Findings => ({
  violations,
  warnings,
  logMessages,
});

/** A table or column that the cached catalog lacks shows as one of these. A costly look needs a plainer sign. */
function mayLackName(outcome: ReadOutcome, isCostly: boolean): boolean {
  if (outcome.kind !== 'blocked') return outcome.kind === 'error' && outcome.fault === 'invalid';
  if (!isCostly) return outcome.stage === 'guard';
  return outcome.violations.some(({ code }) => code === 'table-not-allowed' || code === 'unknown-column');
}
