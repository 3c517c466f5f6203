import type { Clock } from '../common/clock.js';
import type { Contract } from '../contract/contract.js';
import type { Engine, WriteEngine } from '../engines/engine.js';
import type { Gate } from '../gate/gate.js';
import type { Caller } from '../policy/caller.js';
import type { Budget } from '../reads/budget.js';
import type { Reader } from '../reads/reader.js';
import type { WriteTerms } from './declarations/terms.js';

/** What proposing and executing share: one contract, one target database, one Docket. */
export interface WriteContext {
  readonly contract: Contract;
  readonly contractDigest: string;
  /** What audit records call the database. */
  readonly database?: string | undefined;
  readonly reader: Reader;
  /** The reader's own, for look-ups that no agent sees. */
  readonly engine: Engine;
  readonly writer: WriteEngine;
  readonly gate: Gate;
  readonly clock: Clock;
  /** The random id in the target's ledger. */
  readonly databaseId: string;
  /** Marks the entries of this database and contract, which no other executor takes. */
  readonly queue: string;
  /** Of each write, as it fitted the catalog at start-up. */
  readonly terms: readonly WriteTerms[];
}

/** An agent, as the process's flags or its token identify it. */
export interface WriteCaller {
  readonly caller: Caller;
  /** By default one that is stable for the principal, so that a call sent again finds its entry. */
  readonly conversationId?: string | undefined;
  /** Its citations are charged to this, like its other reads. */
  readonly budget?: Budget | undefined;
}
