import type { Access } from '../policy/access.js';
import type { Caller } from '../policy/caller.js';
import type { Catalog } from '../sql/catalog.js';
import type { Dialect } from '../sql/dialect.js';
import type { Inspection, ReadOutcome, ReadRequest } from './read-outcome.js';

/** Governed reads of one database under one contract. */
export interface Reader {
  readonly dialect: Dialect;
  /** What the operator should know about this contract on this database. */
  readonly warnings: readonly string[];
  /** The live catalog: cached, and read again when the schema changes. */
  catalog(): Promise<Catalog>;
  /** What one caller may see in the live catalog. */
  access(caller: Caller): Promise<Access>;
  /** The same as of the last look at the schema, for callers that cannot wait. */
  cachedAccess(caller: Caller): Access;
  /** The guard, then the engine's planner. It rejects if the database does not answer. */
  inspect(request: ReadRequest): Promise<Inspection>;
  /** The guard, plan limits, the engine, then result checks. */
  run(request: ReadRequest): Promise<ReadOutcome>;
}
