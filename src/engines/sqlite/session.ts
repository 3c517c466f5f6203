import { statSync } from 'node:fs';
import {
  constants,
  DatabaseSync,
  type DatabaseSyncInstance,
  type StatementSyncInstance,
} from '@photostructure/sqlite';
import type { Catalog } from '../../sql/catalog.js';
import { roughTokens } from '../column-definitions.js';
import type { ReadResult, StatementResult } from '../engine.js';
import { EngineError, notAQuery } from '../engine-error.js';
import { LOCK_TIMEOUT_MS, UNCAPPED } from '../limits.js';
import { readCatalog } from './catalog.js';
import { sqliteError } from './errors.js';
import { defineHmac } from './hmac.js';
import type { Calls, Opening, WireParameter } from './messages.js';
import { collectRows, type Prepared, type Stored } from './rows.js';
import { ScanEstimator } from './scan-estimate.js';
import { withMarkedText } from './whole-text.js';

type RequestOf<Name extends keyof Calls> = Parameters<Calls[Name]>[0];

const {
  SQLITE_OK,
  SQLITE_DENY,
  SQLITE_SELECT,
  SQLITE_READ,
  SQLITE_FUNCTION,
  SQLITE_RECURSIVE,
  SQLITE_PRAGMA,
  SQLITE_UPDATE,
} = constants;
const CACHED_STATEMENTS = 100;
/** How long a commit lets the reads in hand go on. */
const COURTESY_MS = 250;

/** One connection, inside its own process. */
export class Session implements Calls {
  private readonly database: DatabaseSyncInstance;
  private readonly statements = new Map<string, Prepared>();
  /** The schema version that `statements` were prepared under. */
  private preparedUnder = '';
  private readonly estimator: ScanEstimator;
  private readonly inode: number;
  private versionStatement: StatementSyncInstance | undefined;
  private trusted = false;

  constructor({ path, writable, scratch }: Opening) {
    this.inode = statSync(path).ino;
    this.database = new DatabaseSync(path, {
      readOnly: !writable,
      enableForeignKeyConstraints: true,
      timeout: LOCK_TIMEOUT_MS,
    });
    this.estimator = new ScanEstimator(this.database);
    // Spilling its cache would make a large write wait for readers before its commit.
    if (writable)
      this.database.exec(`PRAGMA synchronous = ${scratch ? 'OFF' : 'EXTRA'}; PRAGMA cache_spill = OFF`);
    else {
      defineHmac(this.database);
      this.database.setAuthorizer((action, name) =>
        this.trusted || isReading(action, name) ? SQLITE_OK : SQLITE_DENY,
      );
      this.preparedUnder = this.schemaVersion();
    }
  }

  read(request: RequestOf<'read'>): ReadResult {
    const { sql, parameters, maxRows, maxBytes, withSchemaVersion } = request;
    // A statement keeps the values last bound to it, so only a call that binds as many may have it again.
    const key = `${parameters.length} ${sql}`;
    let prepared = this.statements.get(key);
    this.statements.delete(key);
    let result: ReadResult;
    try {
      prepared ??= this.marking(this.query(sql));
      result = collectRows(prepared, placed(sql, parameters), {
        maxRows: maxRows ?? Infinity,
        maxBytes: maxBytes ?? Infinity,
      });
    } catch (error) {
      if (this.noticeSchemaChange()) return this.read(request);
      throw error;
    }
    if (this.noticeSchemaChange()) return this.read(request);
    if (this.statements.size >= CACHED_STATEMENTS) this.statements.clear();
    this.statements.set(key, prepared);
    return withSchemaVersion ? { ...result, schemaVersion: this.preparedUnder } : result;
  }

  plan({ sql }: RequestOf<'plan'>): number {
    // Preparing alone would not notice a changed schema.
    this.schemaVersion();
    this.query(sql);
    return this.trusting(() => this.estimator.rowsScanned(sql));
  }

  catalog(): Catalog {
    return this.trusting(() => {
      this.database.exec('BEGIN');
      try {
        return readCatalog(this.database);
      } finally {
        this.database.exec('ROLLBACK');
      }
    });
  }

  schemaVersion(): string {
    // Only running a query makes the connection load a schema that has changed.
    this.trusting(() => this.database.exec('SELECT 1 FROM sqlite_schema LIMIT 1'));
    return this.storedVersion();
  }

  setup({ sql }: RequestOf<'setup'>): null {
    // A dump is written for SQLite's own shell, where foreign keys are off and tables come in any order.
    this.database.exec('PRAGMA foreign_keys = OFF; PRAGMA journal_mode = MEMORY');
    this.database.exec(sql);
    if (this.database.isTransaction) throw new Error('It begins a transaction and never commits it.');
    // In WAL mode a long read holds up no write.
    this.database.exec('PRAGMA foreign_keys = ON; PRAGMA journal_mode = WAL');
    return null;
  }

  control({ sql }: RequestOf<'control'>): null {
    if (sql !== 'ROLLBACK' || this.database.isTransaction) this.database.exec(sql);
    return null;
  }

  commitSoon(): boolean {
    this.database.exec(`PRAGMA busy_timeout = ${COURTESY_MS}`);
    try {
      this.database.exec('COMMIT');
      return true;
    } catch (error) {
      if (sqliteError(error, 'run').fault === 'conflict' && this.database.isTransaction) return false;
      throw error;
    } finally {
      this.database.exec(`PRAGMA busy_timeout = ${LOCK_TIMEOUT_MS}`);
    }
  }

  execute({ sql, parameters }: RequestOf<'execute'>): StatementResult {
    // Some failures roll back the whole transaction, and what followed would be committed alone.
    if (!this.database.isTransaction)
      throw new EngineError('runtime', 'The transaction has been rolled back.');
    const statement = this.statement(sql);
    const prepared = /^\s*select\b/i.test(sql)
      ? this.marking(statement)
      : { statement, columns: statement.columns(), marksText: false };
    const counts = this.database.prepare('SELECT total_changes() AS total, changes() AS last');
    const before = counts.get().total;
    const { columns, rows } = collectRows(prepared, parameters.map(storedValue), UNCAPPED);
    const { total, last } = counts.get();
    return { columns, rows, changed: total === before ? 0 : last };
  }

  close(): null {
    if (this.database.isOpen) this.database.close();
    return null;
  }

  /** A query's columns are known from when it was prepared, so under another schema it must be prepared again. */
  private noticeSchemaChange(): boolean {
    if (this.storedVersion() === this.preparedUnder) return false;
    this.preparedUnder = this.schemaVersion();
    this.statements.clear();
    return true;
  }

  private marking(query: StatementSyncInstance): Prepared {
    const columns = query.columns();
    const sql = query.sourceSQL;
    const end = sql.includes(';')
      ? roughTokens(sql, 'sqlite').find(([text]) => text === ';')?.index
      : undefined;
    return {
      // The authorizer has just passed the query, and each of its visits is a call into JavaScript.
      statement: this.trusting(() => this.statement(withMarkedText(sql.slice(0, end), columns.length))),
      columns,
      marksText: true,
    };
  }

  private storedVersion(): string {
    return this.trusting(() => {
      this.versionStatement ??= this.database.prepare('PRAGMA schema_version');
      return `${this.inode}:${this.versionStatement.get().schema_version}`;
    });
  }

  private query(sql: string): StatementSyncInstance {
    if (/^(?:select|with) /i.test(sql) && !sql.includes(';')) return this.statement(sql);
    // The driver would drop a second statement in silence.
    const tokens = roughTokens(sql, 'sqlite');
    const end = tokens.findIndex(([text]) => text === ';');
    if (end >= 0 && tokens.slice(end).some(([text]) => text !== ';')) throw notAQuery();
    if (!/^(?:select|with|values)$/i.test(tokens[0]?.[0] ?? '')) throw notAQuery();
    return this.statement(sql);
  }

  private statement(sql: string): StatementSyncInstance {
    try {
      const statement = this.database.prepare(sql);
      statement.setReadBigInts(true);
      statement.setReturnArrays(true);
      return statement;
    } catch (error) {
      throw sqliteError(error, 'prepare');
    }
  }

  private trusting<T>(work: () => T): T {
    this.trusted = true;
    try {
      return work();
    } finally {
      this.trusted = false;
    }
  }
}

/** SQLite takes as many values as the highest place that a statement names. */
function placed(sql: string, parameters: readonly string[]): string[] {
  if (parameters.length === 0) return [];
  const tokens = roughTokens(sql, 'sqlite').map(([text]) => text);
  const places = tokens.filter((_, index) => tokens[index - 1] === '?').map(Number);
  return parameters.slice(0, Math.max(0, ...places));
}

function isReading(action: number, name: string | null): boolean {
  // Virtual tables, json_each among them, announce their columns as an update of the schema table that
  // never runs; full-text search asks whether the data has changed.
  if (action === SQLITE_UPDATE) return name === 'sqlite_master';
  if (action === SQLITE_PRAGMA) return name === 'data_version';
  return (
    action === SQLITE_SELECT ||
    action === SQLITE_READ ||
    action === SQLITE_FUNCTION ||
    action === SQLITE_RECURSIVE
  );
}

function storedValue(parameter: WireParameter): Stored {
  if (typeof parameter === 'string' && parameter.includes('\0'))
    throw new EngineError('invalid', 'Text for SQLite cannot hold the character U+0000.');
  if (parameter === null || typeof parameter === 'string') return parameter;
  if ('integer' in parameter) return BigInt(parameter.integer);
  if ('base64' in parameter) return Buffer.from(parameter.base64, 'base64');
  const real = Number(parameter.real);
  // The driver would bind so small a number as 0. Its column's affinity reads the text.
  return real > 0 && real < Number.EPSILON ? parameter.real : real;
}
