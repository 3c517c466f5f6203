import type { Catalog } from '../../sql/catalog.js';
import type { CallOptions, Engine, Parameter, WriteEngine } from '../engine.js';
import { EngineError } from '../engine-error.js';
import {
  backstopMs,
  LOCK_TIMEOUT_MS,
  OWN_CALL,
  SERVER_READERS,
  SERVER_WRITERS,
  UNCAPPED,
  wireLimit,
} from '../limits.js';
import { Pool } from '../pool.js';
import { pooledWriter } from '../pooled-writer.js';
import { requireQuery } from '../query-text.js';
import { readCatalog } from './catalog.js';
import { SCHEMA_VERSION } from './catalog-queries.js';
import { type Answer, PostgresLink, type Statement } from './link.js';
import { rowsScanned, scansOf, TABLE_SIZES } from './plan.js';
import { ResultDecoder } from './values.js';

const ROLLBACK: Statement = { text: 'ROLLBACK' };

/** How SQL is read and values are written, whatever the server, database or role prefers. */
const PINNED = {
  standard_conforming_strings: 'on',
  DateStyle: 'ISO, MDY',
  IntervalStyle: 'postgres',
  bytea_output: 'hex',
  extra_float_digits: '3',
  transform_null_equals: 'off',
};

/** Settings last for one transaction only, so that a pooler such as PgBouncer may stand in between. */
function setLocally(fixed: Record<string, string>, ...parameters: string[]): string {
  const calls = [
    ...Object.entries(fixed).map(([name, value]) => `'${name}', '${value}'`),
    ...parameters.map((name, index) => `'${name}', $${index + 1}`),
  ];
  return `SELECT ${calls.map((call) => `pg_catalog.set_config(${call}, true)`).join(', ')}`;
}

const READ_SETTINGS = setLocally(
  { ...PINNED, TimeZone: 'UTC' },
  'search_path',
  'statement_timeout',
  'countersign.principal',
);

/** As a subquery, nothing but a query can run. A fetch limit would cap it too, but turns off parallel plans. */
function subquery(sql: string, maxRows = Infinity): string {
  requireQuery(sql);
  const limit = maxRows < Number.MAX_SAFE_INTEGER ? ` LIMIT ${Math.floor(maxRows) + 1}` : '';
  return `SELECT * FROM (${sql.trimEnd().replace(/;$/, '')}\n) AS query${limit}`;
}

export async function openReader(url: string): Promise<Engine> {
  const pool = new Pool(SERVER_READERS, () => PostgresLink.connect(url));
  const decoder = new ResultDecoder();
  const first = await pool
    .use(OWN_CALL, (link) => link.send([{ text: 'SHOW search_path' }]))
    .catch((error: unknown) => pool.close().then(() => Promise.reject(error)));
  const searchPath = first.rows[0]?.[0] ?? '';

  const settings = (options: CallOptions): Statement => ({
    text: READ_SETTINGS,
    values: [searchPath, String(backstopMs(options)), options.principal ?? ''],
  });
  const readOnly = (statement: Statement, options: CallOptions, limit?: number): Promise<Answer> =>
    pool.use(options, (link) =>
      rolledBackOnFailure(
        link,
        link.send([{ text: 'BEGIN READ ONLY' }, settings(options), statement, ROLLBACK], 2, limit),
      ),
    );

  const catalog = async (link: PostgresLink): Promise<Catalog> => {
    const { rows } = await link.send(
      [
        { text: 'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY' },
        settings(OWN_CALL),
        {
          text: 'SELECT pg_catalog.current_database(), pg_catalog.to_json(pg_catalog.current_schemas(false))',
        },
        { text: setLocally({ search_path: 'pg_catalog', jit: 'off' }) },
      ],
      2,
    );
    const query = async <Row>(sql: string): Promise<Row[]> =>
      (await link.send([{ text: `SELECT row_to_json(r) FROM (${sql}) r` }])).rows.map(([row]) =>
        JSON.parse(row ?? ''),
      );
    const result = await readCatalog(query, rows[0]?.[0] ?? '', JSON.parse(rows[0]?.[1] ?? '[]'));
    await link.send([ROLLBACK]);
    return result;
  };

  let known = { snapshot: '', version: '' };
  return {
    dialect: 'postgres',
    catalog: () => pool.use(OWN_CALL, (link) => rolledBackOnFailure(link, catalog(link))),
    schemaVersion: async () => {
      const last = known;
      const { rows } = await readOnly({ text: SCHEMA_VERSION, values: [last.snapshot] }, OWN_CALL);
      known = { snapshot: rows[0]?.[0] ?? '', version: rows[0]?.[1] ?? last.version };
      return known.version;
    },
    plan: async (sql, options) => {
      const explained = await readOnly({ text: `EXPLAIN (VERBOSE, FORMAT JSON) ${subquery(sql)}` }, options);
      const scans = scansOf(JSON.parse(explained.rows[0]?.[0] ?? '')[0].Plan);
      const names = JSON.stringify(scans.map(({ node }) => [node.Schema, node['Relation Name']]));
      const sizes = await readOnly({ text: TABLE_SIZES, values: [names] }, options);
      return { rowsScanned: rowsScanned(scans, sizes.rows.flat().map(Number)), costUsd: null };
    },
    read: async (sql, options) => {
      const answer = await readOnly({ text: subquery(sql, options.maxRows) }, options, wireLimit(options));
      return decoder.decode(answer, options, (statement) => readOnly(statement, OWN_CALL));
    },
    close: () => pool.close(),
  };
}

/** After a failure the server skips the rest of a round trip, its ROLLBACK included. */
async function rolledBackOnFailure<T>(link: PostgresLink, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    await link.send([ROLLBACK]).catch(() => link.close());
    throw error;
  }
}

const BEGIN_WRITE: readonly Statement[] = [
  { text: 'BEGIN ISOLATION LEVEL READ COMMITTED' },
  {
    text: setLocally({
      ...PINNED,
      lock_timeout: String(LOCK_TIMEOUT_MS),
      statement_timeout: String(OWN_CALL.timeoutMs),
      // A gateway that vanishes must not keep its row locks.
      idle_in_transaction_session_timeout: String(OWN_CALL.timeoutMs),
    }),
  },
  {
    text: `${setLocally({ synchronous_commit: 'on' })} WHERE pg_catalog.current_setting('synchronous_commit') = 'off'`,
  },
];

export function openWriter(url: string): Promise<WriteEngine> {
  const decoder = new ResultDecoder();
  return pooledWriter('postgres', new Pool(SERVER_WRITERS, () => PostgresLink.connect(url)), {
    begin: (link) => rolledBackOnFailure(link, link.send(BEGIN_WRITE)),
    execute: async (link, text, parameters) => {
      const answer = await link.send([{ text, values: parameters.map(onWire) }]);
      const { columns, rows } = await decoder.decode(answer, UNCAPPED, (statement) => link.send([statement]));
      return {
        columns,
        rows,
        changed: Number(/^(?:INSERT \d+|UPDATE|DELETE|MERGE) (\d+)$/.exec(answer.tag)?.[1] ?? 0),
      };
    },
    commit: async (link) => {
      const { tag } = await link.send([{ text: 'COMMIT' }]);
      if (tag !== 'COMMIT') throw new EngineError('runtime', 'The transaction has been rolled back.');
    },
    rollback: (link) => link.send([ROLLBACK]),
  });
}

const onWire = (value: Parameter): string | Buffer | null =>
  value instanceof Uint8Array ? Buffer.from(value) : value === null ? null : String(value);
