import type { Clock } from '../common/clock.js';
import { SetupError } from '../common/setup-error.js';
import { outsideTrace } from '../common/span.js';
import type { Contract } from '../contract/contract.js';
import type { Engine, WriteEngine } from '../engines/engine.js';
import { EngineError } from '../engines/engine-error.js';
import { whereaboutsOf } from '../engines/whereabouts.js';
import type { Access } from '../policy/access.js';
import { type Caller, inScope } from '../policy/caller.js';
import { deriveId } from '../protocol/canonical.js';
import { CallerError, Refusal } from '../protocol/refusal.js';
import type { Reader } from '../reads/reader.js';
import type { Storage } from '../stores/storage.js';
import { StorageError } from '../stores/storage-error.js';
import type { WriteCaller, WriteContext } from './context.js';
import { bindAll } from './declarations/bind-write.js';
import type { BoundWrite } from './declarations/bound-write.js';
import { storeTerms, termsOf } from './declarations/terms.js';
import { Executor } from './execute/executor.js';
import { awaitStatus, ownWaiting, type Wait, withdrawOwn } from './follow-up.js';
import type { WriteRequest } from './propose/arguments.js';
import { propose } from './propose/propose.js';
import type { Reviewer } from './review/reviews.js';
import type { StaleRow } from './review/set-view.js';
import { refileFor, staleRowsNow } from './review/with-database.js';
import { Succession } from './succession.js';
import { ledgerFault, openLedger } from './target/ledger.js';
import { readRoutines } from './target/routines.js';
import { createWriteGate } from './write-gate.js';
import { WriteRefusal, type WriteRefusalCode } from './write-refusal.js';
import { statusForAgent, type WriteStatus } from './write-status.js';

export interface WritesOptions {
  readonly contract: Contract;
  readonly contractDigest: string;
  /** What audit records call the database. */
  readonly database?: string | undefined;
  readonly reader: Reader;
  readonly engine: Engine;
  readonly writer: WriteEngine;
  /** The writer's URL, by which a copy of the database is told from it. */
  readonly url?: string | undefined;
  readonly storage: Pick<Storage, 'docket' | 'declarations' | 'subscribe'>;
  readonly clock: Clock;
  /** Where a person can review the entry, if an inbox is up. It must sign no one in. */
  reviewUrl(entryId: string): string | null;
  /** Is told of each fault that the executor will retry, and of each that is kept from an agent. */
  onError(error: unknown): void;
  /** Where the contract can be replaced. */
  readonly succession?: Succession | undefined;
  /** Runs once the writes are known to fit the database, and before any of them can. */
  beforeStart?(): Promise<void>;
}

export interface Filing {
  readonly status: WriteStatus;
  /** False when the same call had been filed before. */
  readonly created: boolean;
  readonly warnings: readonly string[];
}

/** The declared writes of one contract on one database. A method that says no throws a `WriteRefusal`. */
export interface Writes {
  /** As they fitted the catalog at start-up. */
  declaredFor(caller: Caller): readonly BoundWrite[];
  /** The contract has lost its last write. Only the entries that were filed before remain. */
  readonly isRetired: boolean;
  accessOf(caller: Caller): Access;
  propose(name: string, agent: WriteCaller, request: WriteRequest): Promise<Filing>;
  status(entryId: string, agent: WriteCaller, wait?: Wait): Promise<WriteStatus>;
  withdraw(entryId: string, agent: WriteCaller, reason: string): Promise<WriteStatus>;
  /** The caller's entries in a conversation that are pending or not yet executed. It is for the host, so it throws what the Docket does. */
  waiting(caller: Caller, conversationId: string): Promise<WriteStatus[]>;
  /** For a reviewer: the rows that would fail a waiting entry if it ran now. Null if this gateway cannot tell. */
  staleRows(tenant: string, entryId: string): Promise<StaleRow[] | null>;
  /** Files a waiting or failed entry again from the rows as they are now, and returns the new id. Throws a `ReviewError`. */
  refile(reviewer: Reviewer, entryId: string): Promise<string>;
  reviewUrl(entryId: string): string | null;
  /** The executor runs by itself. This resolves once it has tried every entry approved so far. */
  executeApproved(): Promise<void>;
  /** Stops the executor. The reader, the writer and the storage stay open. */
  close(): Promise<void>;
}

/** A database's or the Docket's own words can hold stored values and addresses, so no agent gets them. */
function forAgent(error: unknown, onError: WritesOptions['onError']): unknown {
  if (error instanceof Refusal) return new WriteRefusal('blocked', error.code, error.message);
  if (error instanceof CallerError) return new WriteRefusal('error', 'invalid-arguments', error.message);
  if (!(error instanceof EngineError || error instanceof StorageError)) return error;
  onError(error);
  const [code, cause]: [WriteRefusalCode, string] =
    error instanceof EngineError
      ? ['database-error', `The database failed (${error.fault}).`]
      : ['docket-unavailable', 'The Docket is unavailable.'];
  return new WriteRefusal('error', code, `${cause} It is safe to send the same call again.`);
}

/** Checks the declarations against the catalog, opens the ledger and starts the executor. */
export async function openWrites(options: WritesOptions): Promise<Writes> {
  const { contract, contractDigest, reader, engine, writer, storage, clock, reviewUrl, onError } = options;
  const catalog = await reader.catalog();
  const declared = bindAll(contract, catalog, await readRoutines(writer, contract.writes));
  const unsafeLedger = ledgerFault(catalog);
  if (unsafeLedger) throw new SetupError(unsafeLedger);
  const databaseId = await openLedger(
    writer,
    options.url ? whereaboutsOf(options.url, catalog) : null,
    clock.now(),
  );
  const queue = deriveId({ databaseId, contract: contract.name });
  const gate = createWriteGate(storage.docket, clock);
  const terms = declared.map((write) => termsOf(write, contract));
  await options.beforeStart?.();
  await storage.declarations.publish(queue, storeTerms(terms));
  const context: WriteContext = {
    contract,
    contractDigest,
    database: options.database,
    reader,
    engine,
    writer,
    gate,
    clock,
    databaseId,
    queue,
    terms,
  };

  const executor = new Executor(context, onError);
  const { succession = new Succession() } = options;
  const { watch } = succession;
  const unsubscribe = await storage.subscribe(({ entryId, execution }, row) => {
    if (execution === 'unexecuted') void outsideTrace(() => executor.wake(row));
    watch.notify(entryId);
  });
  succession.takeOver(() => {
    unsubscribe();
    return executor.stop();
  });
  void executor.wake();

  const scrubbed = <Result>(work: Promise<Result>): Promise<Result> =>
    work.catch((error: unknown) => Promise.reject(forAgent(error, onError)));
  return {
    declaredFor: (caller) => declared.filter(({ declaration }) => inScope(declaration, caller)),
    isRetired: declared.length === 0,
    accessOf: (caller) => reader.cachedAccess(caller),
    async propose(name, agent, request) {
      const { found, created, warnings } = await scrubbed(propose(context, name, agent, request));
      return { status: await scrubbed(statusForAgent(context, found, agent.caller)), created, warnings };
    },
    status: (entryId, agent, wait = {}) => scrubbed(awaitStatus(context, watch, agent, entryId, wait)),
    withdraw: (entryId, agent, reason) => scrubbed(withdrawOwn(context, agent, entryId, reason)),
    waiting: (caller, conversationId) => ownWaiting(context, caller, conversationId),
    staleRows: (tenant, entryId) => staleRowsNow(context, tenant, entryId),
    refile: (reviewer, entryId) => refileFor(context, reviewer, entryId),
    reviewUrl,
    executeApproved: () => executor.wake(),
    close: () => succession.close(),
  };
}
