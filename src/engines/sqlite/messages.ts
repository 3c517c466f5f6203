// What the gateway asks of a SQLite process.
import type { Catalog } from '../../sql/catalog.js';
import type { ReadResult, StatementResult } from '../engine.js';

export interface Opening {
  readonly path: string;
  readonly writable: boolean;
  /** The folder of a throwaway database. */
  readonly scratch: string | null;
}

/** JSON carries neither big integers nor bytes. */
export type WireParameter = string | null | { integer: string } | { real: string } | { base64: string };

export interface Calls {
  close(request: null): null;
  /** A null cap is no cap. */
  read(request: {
    sql: string;
    parameters: readonly string[];
    maxRows: number | null;
    maxBytes: number | null;
    withSchemaVersion: boolean;
  }): ReadResult;
  /** The rows that it would scan. */
  plan(request: { sql: string }): number;
  catalog(request: null): Catalog;
  schemaVersion(request: null): string;
  setup(request: { sql: string }): null;
  control(request: { sql: 'BEGIN IMMEDIATE' | 'COMMIT' | 'ROLLBACK' }): null;
  /** False if readers stand in the way. No new one can then begin, and the transaction stays open. */
  commitSoon(request: null): boolean;
  execute(request: { sql: string; parameters: WireParameter[] }): StatementResult;
}
