import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { DatabaseSync } from '@photostructure/sqlite';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import type { Database, ReadOptions } from '../../src/engines/engine.js';
import { EngineError } from '../../src/engines/engine-error.js';
import { openDatabase } from '../../src/engines/open-database.js';
import { onMysql, onPostgres } from '../support/databases.js';
import { describeWith, type Need } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { freshMysql, freshPostgres, mysqlServer, postgresServer } from '../support/servers.js';

export type EngineName = 'duckdb' | 'sqlite' | 'postgres' | 'mysql';

export const ENGINES: readonly EngineName[] = ['duckdb', 'sqlite', 'postgres', 'mysql'];

export const NEEDS: Record<EngineName, Need[]> = {
  duckdb: [],
  sqlite: [],
  postgres: [postgresServer],
  mysql: [mysqlServer],
};

export const LIMITS: ReadOptions = { maxRows: 100, maxBytes: 2 ** 20, timeoutMs: 60_000 };

/** Runs SQL behind the engine's back. */
export async function arrange(url: string, sql: string) {
  const path = url.slice(url.indexOf(':') + 1);
  if (url.startsWith('postgres')) await onPostgres(url, sql);
  else if (url.startsWith('mysql')) await onMysql(url, sql);
  else if (url.startsWith('sqlite')) {
    const database = new DatabaseSync(path, { timeout: 10_000 });
    database.exec(sql);
    database.close();
  } else {
    const instance = await DuckDBInstance.create(path);
    const connection = await instance.connect();
    await connection.run(sql);
    connection.closeSync();
    instance.closeSync();
  }
}

export async function createdWith(name: EngineName, sql: string) {
  const servers = { postgres: freshPostgres, mysql: freshMysql };
  const path = join(scratchFolder(), 'shop.db');
  if (name === 'sqlite') writeFileSync(path, '');
  const url = name === 'postgres' || name === 'mysql' ? await servers[name]() : `${name}:${path}`;
  await arrange(url, sql);
  return url;
}

/** A suite on one engine, over a writable database that `sql` fills. */
export function describeEngine(name: EngineName, sql: string, suite: (subject: Subject) => void) {
  describeWith(NEEDS[name], name, () => {
    const subject = new Subject();
    beforeAll(async () => {
      subject.url = await createdWith(name, sql);
      subject.database = await openDatabase({ url: subject.url, writable: true });
    });
    afterAll(async () => {
      await subject.database?.close();
      // A MySQL catalog spans the server, so what is left behind would slow every later one.
      if (name === 'mysql')
        await onMysql(subject.url, `DROP DATABASE ${new URL(subject.url).pathname.slice(1)}`);
    });
    suite(subject);
  });
}

class Subject {
  url = '';
  database!: Database;

  get engine() {
    return this.database.engine;
  }

  get writer() {
    if (!this.database.writer) throw new Error('The database is not writable.');
    return this.database.writer;
  }

  read(sql: string, limits: Partial<ReadOptions> = {}) {
    return this.engine.read(sql, { ...LIMITS, ...limits });
  }

  async value(sql: string) {
    return (await this.read(sql)).rows[0]?.[0];
  }

  /** The engine of a new role on a server, which holds only these grants, such as `SELECT ON orders`. */
  async engineWith(...grants: string[]) {
    const url = new URL(this.url);
    const isMysql = url.protocol === 'mysql:';
    // MySQL takes a password only over TLS.
    Object.assign(url, {
      username: `reader_${randomBytes(6).toString('hex')}`,
      password: isMysql ? '' : 'test',
    });
    // A server's anonymous local user would win over one for any host.
    const roles = isMysql ? [`${url.username}@'%'`, `${url.username}@localhost`] : [url.username];
    for (const role of roles) {
      await arrange(this.url, `CREATE USER ${role} ${isMysql ? '' : `PASSWORD 'test'`}`);
      for (const grant of grants) await arrange(this.url, `GRANT ${grant} TO ${role}`);
    }
    const { engine, close } = await openDatabase({ url: url.href });
    onTestFinished(async () => {
      await close();
      await arrange(this.url, `${isMysql ? '' : `DROP OWNED BY ${roles};`} DROP USER ${roles}`);
    });
    return engine;
  }

  async table(name: string) {
    const { tables, searchPath } = await this.engine.catalog();
    return tables.find((table) => table.name === name && table.schema === searchPath[0]);
  }
}

export const faultOf = (work: Promise<unknown>) =>
  work.then(
    () => 'none',
    (error) => (error instanceof EngineError ? error.fault : error),
  );
