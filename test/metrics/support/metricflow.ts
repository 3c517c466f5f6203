// MetricFlow's test model and its data, on any engine.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sharedData, sharedPath } from '../../support/needs.js';
import { scratchFolder } from '../../support/scratch.js';
import { asking, databaseWith, type EngineName } from './asking.js';

export const metricflowNeeds = [
  sharedData('metric-cases'),
  sharedData('samples', 'dbt', 'metricflow-simple'),
];

const SPINE = /INSERT INTO main\.mf_time_spine\n[^;]*;/;

function spineRows() {
  const rows = [];
  for (let day = Date.UTC(2000, 0, 1); day <= Date.UTC(2040, 11, 31); day += 86_400_000) {
    const date = new Date(day);
    rows.push(
      `('${date.toISOString().slice(0, 10)}', '2020-01-0${1 + Math.floor((date.getUTCFullYear() - 2000) / 10)}')`,
    );
  }
  return `INSERT INTO mf_time_spine (ds, alien_day) VALUES ${rows};`;
}

/** Trino takes no string for a timestamp. */
const forTrino = (sql: string) =>
  sql
    .replace(/^--.*\n/gm, '')
    .replaceAll('TIMESTAMP', 'timestamp(6)')
    .replaceAll('TEXT', 'varchar')
    .replace(/'\d{4}-\d\d-\d\d[\d :.]*'/g, 'TIMESTAMP $&');

const TRINO_SPINE = `INSERT INTO mf_time_spine (ds, alien_day)
  SELECT ds, date_add('day', (year(ds) - 2000) / 10, DATE '2020-01-01')
  FROM UNNEST(sequence(DATE '2000-01-01', DATE '2019-12-31') || sequence(DATE '2020-01-01', DATE '2040-12-31')) AS g (ds);`;

function withSpine(engine: EngineName, sql: string) {
  if (engine === 'trino') return forTrino(sql).replace(SPINE, TRINO_SPINE);
  return engine === 'duckdb' || engine === 'postgres' ? sql : sql.replace(SPINE, spineRows());
}

function dataFor(engine: EngineName) {
  const sql = readFileSync(sharedPath('metric-cases', 'data.sql'), 'utf8');
  const portable = withSpine(engine, sql);
  const unqualified = portable.replace(/CREATE SCHEMA.*/, '').replaceAll('main.', '');
  if (engine === 'postgres') return `${unqualified} ANALYZE;`;
  return engine === 'mysql'
    ? unqualified.replaceAll('TIMESTAMP', 'DATETIME(6)').replaceAll('TEXT', 'VARCHAR(60)')
    : unqualified;
}

export async function openMetricflow(engine: EngineName) {
  const database = await databaseWith(engine, dataFor(engine));
  const { schema } = database;
  const path = join(scratchFolder(), 'semantic_manifest.json');
  const manifest = readFileSync(
    sharedPath('samples', 'dbt', 'metricflow-simple', 'semantic_manifest.json'),
    'utf8',
  );
  writeFileSync(path, manifest.replace(/"main(?=[".])/g, `"${schema}`));
  const opening = (tables: string[]) =>
    asking(database, { semantic: { source: { type: 'dbt', path }, allowed_tables: [{ schema, tables }] } });
  const all = (await database.engine.catalog()).tables
    .filter((table) => table.schema === schema)
    .map(({ name }) => name);
  return {
    withSpine: await opening(all),
    withoutSpine: await opening(all.filter((name) => !name.startsWith('mf_time_spine'))),
    close: database.close,
  };
}
