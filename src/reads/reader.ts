import type { Access } from '../contract/access.js';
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
  /** What one principal may see in the live catalog. */
  access(principal: string | null): Promise<Access>;
  /** The same as of the last look at the schema, for callers that cannot wait. */
  cachedAccess(principal: string | null): Access;
  /** The guard, then the engine's planner. It rejects if the database does not answer. */
  inspect(request: ReadRequest): Promise<Inspection>;
  /** The guard, plan limits, the engine, then result checks. */
  run(request: ReadRequest): Promise<ReadOutcome>;
}
