// Plain connections for arranging and inspecting a database behind the product's back.
import { randomBytes } from 'node:crypto';
import mysql from 'mysql2/promise';
import pg from 'pg';

export async function onPostgres(url: string, sql: string, parameters?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return [await client.query(sql, parameters)].flat().at(-1)?.rows ?? [];
  } finally {
    await client.end();
  }
}

export async function onMysql(url: string, sql: string, parameters?: unknown[]) {
  const connection = await mysql.createConnection({ uri: url, multipleStatements: true });
  try {
    return (await connection.query(sql, parameters))[0];
  } finally {
    await connection.end();
  }
}

/** Creates an empty database on the server at `serverUrl`, and returns its URL. */
export async function createDatabase(serverUrl: string) {
  const url = new URL(serverUrl);
  const name = `countersign_${randomBytes(6).toString('hex')}`;
  await (url.protocol === 'mysql:' ? onMysql : onPostgres)(serverUrl, `CREATE DATABASE ${name}`);
  url.pathname = name;
  return url.href;
}
