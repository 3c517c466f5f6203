import type { Access } from '../contract/access.js';
import type { Catalog } from '../sql/catalog.js';
import type { Inspection, ReadOutcome, ReadRequest } from './read-outcome.js';

/** Governed reads of one database under one contract. */
export interface Reader {
  /** The live catalog: cached, and read again when the schema changes. */
  catalog(): Promise<Catalog>;
  /** What one principal may see in the live catalog. */
  access(principal: string | null): Promise<Access>;
  /** The guard, then the engine's planner. */
  inspect(request: ReadRequest): Promise<Inspection>;
  /** The guard, plan limits, the engine, then result checks. */
  run(request: ReadRequest): Promise<ReadOutcome>;
}
