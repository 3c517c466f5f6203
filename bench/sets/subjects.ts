// A table of customers on each engine, and the quickest single UPDATE of many of them that its driver allows.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance, listValue } from '@duckdb/node-api';
import { DatabaseSync } from '@photostructure/sqlite';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { createDatabase } from '../../test/support/databases.js';
import { startMariadb, startPostgres } from '../../test/support/local-servers.js';
import type { Place } from '../writes/open-writing.js';

export const ROWS = 10_000;

export interface Subject extends Place {
  readonly name: string;
  bareUpdate(ids: readonly number[], cities: readonly string[]): unknown;
}

/** The bare driver has a table of its own, so that it makes no set stale. */
const setup = (table: string): string[] => [
  `CREATE TABLE ${table} (id INTEGER PRIMARY KEY, name VARCHAR(40), city VARCHAR(40))`,
  `INSERT INTO ${table} VALUES ${Array.from({ length: ROWS }, (_, index) => `(${index + 1}, 'Customer ${index + 1}', 'Braga')`)}`,
];

const BOTH = [...setup('customer'), ...setup('bare')];

const asJson = (ids: readonly number[], cities: readonly string[]): string =>
  JSON.stringify(ids.map((id, index) => [id, cities[index]]));

async function* onSqlite(folder: string): AsyncGenerator<Subject> {
  const path = join(folder, 'shop.sqlite');
  const bare = new DatabaseSync(path, { timeout: 10_000 });
  try {
    // As durable as the gateway's own writer.
    bare.exec(`PRAGMA synchronous = EXTRA; ${BOTH.join(';')}`);
    const sql =
      'UPDATE bare SET city = given.value ->> 1 FROM json_each(?) AS given WHERE bare.id = given.value ->> 0';
    yield {
      name: 'SQLite',
      schema: 'main',
      db: `sqlite:${path}`,
      docket: `sqlite:${join(folder, 'for-sqlite.sqlite')}`,
      bareUpdate: (ids, cities) => bare.prepare(sql).run(asJson(ids, cities)),
    };
  } finally {
    bare.close();
  }
}

async function* onDuckdb(folder: string): AsyncGenerator<Subject> {
  const filled = async (table: string) => {
    const instance = await DuckDBInstance.create(join(folder, `for_${table}.duckdb`));
    const connection = await instance.connect();
    for (const sql of setup(table)) await connection.run(sql);
    const close = (): void => {
      connection.closeSync();
      instance.closeSync();
    };
    return { connection, close };
  };
  (await filled('customer')).close();
  const { connection, close } = await filled('bare');
  try {
    const sql =
      'UPDATE bare SET city = given.city FROM (SELECT unnest($1) AS id, unnest($2) AS city) AS given WHERE bare.id = given.id';
    yield {
      name: 'DuckDB',
      schema: 'main',
      db: `duckdb:${join(folder, 'for_customer.duckdb')}`,
      docket: `sqlite:${join(folder, 'for-duckdb.sqlite')}`,
      bareUpdate: (ids, cities) => connection.run(sql, [listValue(ids), listValue(cities)]),
    };
  } finally {
    close();
  }
}

async function* onPostgres(): AsyncGenerator<Subject> {
  const server = await startPostgres();
  const [db, docket] = [await createDatabase(server.url), await createDatabase(server.url)];
  const bare = new pg.Client(db);
  try {
    await bare.connect();
    await bare.query(`${BOTH.join(';')}; ANALYZE`);
    const sql =
      'UPDATE bare SET city = given.city FROM unnest($1::int[], $2::text[]) AS given (id, city) WHERE bare.id = given.id';
    yield {
      name: 'PostgreSQL',
      schema: 'public',
      db,
      docket,
      bareUpdate: (ids, cities) => bare.query(sql, [ids, cities]),
    };
  } finally {
    await bare.end();
    await server.stop();
  }
}

async function* onMariadb(folder: string): AsyncGenerator<Subject> {
  const server = await startMariadb();
  const db = await createDatabase(server.url);
  const bare = await mysql.createConnection(db);
  try {
    for (const sql of BOTH) await bare.query(sql);
    const sql = `UPDATE JSON_TABLE(?, '$[*]' COLUMNS (id INT PATH '$[0]', city VARCHAR(40) PATH '$[1]')) AS given
      STRAIGHT_JOIN bare ON bare.id = given.id SET bare.city = given.city`;
    yield {
      name: 'MariaDB',
      schema: new URL(db).pathname.slice(1),
      db,
      docket: `sqlite:${join(folder, 'for-mariadb.sqlite')}`,
      bareUpdate: (ids, cities) => bare.execute(sql, [asJson(ids, cities)]),
    };
  } finally {
    await bare.end();
    await server.stop();
  }
}

/** Each is open until the next is asked for. */
export async function* openSubjects(): AsyncGenerator<Subject> {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  try {
    for (const open of [onSqlite, onDuckdb, onPostgres, onMariadb]) yield* open(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
