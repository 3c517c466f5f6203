// What the gateway asks of its DuckDB process. Each connection there has a number.
import type { Catalog } from '../../sql/catalog.js';
import type { FileOptions } from '../database-file.js';
import type { Parameter, ReadResult, StatementResult } from '../engine.js';
import type { Caps } from '../limits.js';

export interface Opening extends FileOptions {
  readonly path: string;
}

interface On {
  readonly link: number;
}

interface Query extends On {
  readonly sql: string;
  readonly parameters: readonly string[];
}

export interface Calls {
  /** False if the file is locked. It stays open for as long as it has a connection. */
  connect(request: On & Opening): Promise<boolean>;
  /** Interrupts what the connection is running. */
  disconnect(request: On): Promise<void>;
  read(request: Query & Caps & { withSchemaVersion: boolean }): Promise<ReadResult>;
  /** The rows that it would scan. */
  plan(request: Query): Promise<number>;
  catalog(request: On): Promise<Catalog>;
  schemaVersion(request: { path: string }): Promise<string>;
  execute(request: On & { sql: string; parameters: readonly Parameter[] }): Promise<StatementResult>;
  control(request: On & { sql: 'BEGIN' | 'ROLLBACK' }): Promise<void>;
  commit(request: On): Promise<void>;
}
