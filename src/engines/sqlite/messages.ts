// What the gateway and its SQLite processes say to each other. Each request has one reply.
import type { Json } from '../../common/json.js';
import type { Catalog } from '../../sql/catalog.js';
import type { ReadResult, StatementResult } from '../engine.js';
import type { EngineFault } from '../engine-error.js';

export interface Opening {
  /** The gateway's process id. */
  readonly gateway: number;
  readonly path: string;
  readonly writable: boolean;
  /** The folder of a throwaway database, which the process removes if the gateway dies. */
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
  execute(request: { sql: string; parameters: WireParameter[] }): StatementResult;
}

export type Request = { [Name in keyof Calls]: [Name, Parameters<Calls[Name]>[0]] }[keyof Calls];

export type Reply = { readonly value: Json } | { readonly fault: EngineFault; readonly message: string };
