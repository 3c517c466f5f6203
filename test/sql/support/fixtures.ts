import { readFileSync } from 'node:fs';
import type { Dialect } from '../../../src/sql/dialect.js';

const FILES: Record<Dialect, string[]> = {
  duckdb: ['common', 'postgres-family', 'duckdb'],
  postgres: ['common', 'postgres-family', 'postgres'],
  sqlite: ['common', 'sqlite'],
  mysql: ['common', 'mysql'],
  trino: ['trino'],
  bigquery: ['bigquery'],
  snowflake: ['snowflake'],
};

/** Queries, one a line, that show each construct of a dialect on the tables below. */
export const sampleQueries = (dialect: Dialect) =>
  FILES[dialect].flatMap((file) =>
    readFileSync(new URL(`../fixtures/${file}.sql`, import.meta.url), 'utf8')
      .trim()
      .split(/\r?\n/),
  );

export const SAMPLE_TABLES = `
  CREATE TABLE t (a INTEGER PRIMARY KEY, b INTEGER, s VARCHAR(20), d DATE);
  INSERT INTO t VALUES (1, 10, 'abc', '2025-01-31'), (2, 10, 'a%', '2024-02-29'), (3, 20, 'def', '2025-06-01'), (4, NULL, NULL, NULL);
  CREATE TABLE u (a INTEGER, c INTEGER);
  INSERT INTO u VALUES (1, 5), (1, 6), (2, 7), (9, 8);`;
