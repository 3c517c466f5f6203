// Each engine through its bare driver, so that the original text can run beside the printed one.
import { DuckDBInstance } from '@duckdb/node-api';
import { DatabaseSync } from '@photostructure/sqlite';
import mysql from 'mysql2/promise';
import pg from 'pg';

export interface PlainEngine {
  run(sql: string): Promise<{ columns: string[]; rows: unknown[][] }>;
  exec(sql: string): Promise<unknown>;
  close(): Promise<void>;
}

export async function plainDuckdb(): Promise<PlainEngine> {
  const instance = await DuckDBInstance.create(':memory:', {
    enable_external_access: 'false',
    autoinstall_known_extensions: 'false',
    threads: '1',
  });
  const connection = await instance.connect();
  return {
    run: async (sql) => {
      const result = await connection.runAndReadAll(sql);
      return { columns: result.columnNames(), rows: result.getRowsJson() };
    },
    exec: (sql) => connection.run(sql),
    close: async () => {
      connection.closeSync();
      instance.closeSync();
    },
  };
}

export async function plainSqlite(enableDoubleQuotedStringLiterals = false): Promise<PlainEngine> {
  const database = new DatabaseSync(':memory:', { enableDoubleQuotedStringLiterals });
  return {
    run: async (sql) => {
      const statement = database.prepare(sql);
      statement.setReturnArrays(true);
      statement.setReadBigInts(true);
      return { columns: statement.columns().map(({ name }) => name), rows: statement.all() };
    },
    exec: async (sql) => database.exec(sql),
    close: async () => database.close(),
  };
}

export async function plainPostgres(url: string): Promise<PlainEngine> {
  const client = new pg.Client(url);
  await client.connect();
  return {
    run: async (text) => {
      const { fields, rows } = await client.query({ text, rowMode: 'array' });
      return { columns: fields.map(({ name }) => name), rows };
    },
    exec: (sql) => client.query(sql),
    close: () => client.end(),
  };
}

export async function plainMysql(url: string): Promise<PlainEngine> {
  const connection = await mysql.createConnection({ uri: url, multipleStatements: true, charset: 'utf8mb4' });
  return {
    run: async (sql) => {
      const [rows, fields] = await connection.query({ sql, rowsAsArray: true });
      return { columns: fields.map(({ name }) => name), rows: rows as unknown[][] };
    },
    exec: (sql) => connection.query(sql),
    close: () => connection.end(),
  };
}
