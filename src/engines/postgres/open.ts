import pg from 'pg';
import type { Catalog } from '../../sql/catalog.js';
import { type PostgresAddress, postgresAddress } from '../connect/postgres-address.js';
import type { ServerUrl } from '../connect/server-url.js';
import type { CallOptions, Engine, Parameter, Server, StatementResult, WriteEngine } from '../engine.js';
import { EngineError } from '../engine-error.js';
import {
  CANCEL_TIMEOUT_MS,
  forCallers,
  OWN_CALL,
  SERVER_READERS,
  SERVER_WRITERS,
  UNCAPPED,
  wireLimit,
} from '../limits.js';
import { settingUp } from '../opening.js';
import { Pool } from '../pool.js';
import { pooledWriter } from '../pooled-writer.js';
import { requireQuery } from '../query-text.js';
import { readCatalog } from './catalog.js';
import { type Answer, PostgresLink, type Statement } from './link.js';
import { rowsScanned, scansOf, TABLE_SIZES } from './plan.js';
import { SchemaVersions } from './schema-versions.js';
import { beginWrite, CATALOG_SETTINGS, NOTICE_VANISHING, pinSession, readSettings } from './settings.js';
import { ResultDecoder } from './values.js';
import { ViewDefinitions } from './view-definitions.js';

const ROLLBACK: Statement = { text: 'ROLLBACK' };
const BEGIN_READ: Statement = { text: 'BEGIN READ ONLY', keepPlan: true };
const END_READ: Statement = { ...ROLLBACK, keepPlan: true };

/** A plan spells out the constants that it has computed, whatever their size. */
const LARGEST_PLAN = 32 * 2 ** 20;

/** As a subquery, nothing but a query can run. A fetch limit would cap it too, but turns off parallel plans. */
function subquery(sql: string, maxRows = Infinity): string {
  requireQuery(sql);
  const limit = maxRows < Number.MAX_SAFE_INTEGER ? ` LIMIT ${Math.floor(maxRows) + 1}` : '';
  return `SELECT * FROM (${sql.trimEnd().replace(/;$/, '')}\n) AS query${limit}`;
}

const TEXT = String(pg.types.builtins.TEXT);

const withParameters = (text: string, { parameters = [] }: CallOptions): Statement => ({
  text,
  values: [...parameters],
  types: parameters.map(() => TEXT),
});

export function serverAt(url: ServerUrl): Server {
  const address = postgresAddress(url);
  return { openReader: () => openReader(address), openWriter: () => openWriter(address) };
}

async function openReader(address: PostgresAddress): Promise<Engine> {
  let searchPath = '';
  const size = Math.min(SERVER_READERS, address.maxConnections);
  const pool = new Pool(
    size,
    async (signal) => {
      const link = await PostgresLink.connect({ ...address, signal });
      return settingUp(link, signal, async () => {
        searchPath ||= (await link.send([{ text: 'SHOW search_path' }])).rows[0]?.[0] ?? '';
        await pinSession(link, searchPath);
      });
    },
    { isRemote: true },
  );
  await pool.use(OWN_CALL, async () => {});
  const decoder = new ResultDecoder();
  const views = new ViewDefinitions();
  const versions = new SchemaVersions();

  /** Gives the answer of the statement; with a `rider`, of the rollback and of that too. */
  const exchange = (
    link: PostgresLink,
    statement: Statement,
    options: CallOptions,
    limit?: number,
    rider: readonly Statement[] = [],
  ): Promise<Answer[]> => {
    const statements = [BEGIN_READ, readSettings(link, searchPath, options), statement, END_READ, ...rider];
    return rolledBackOnFailure(
      link,
      link.sendAll(statements, 2, rider.length > 0 ? statements.length : 3, limit),
    );
  };
  const readOnly = async (statement: Statement, options: CallOptions, limit?: number): Promise<Answer> =>
    (await pool.use(options, (link) => exchange(link, statement, options, limit)))[0] as Answer;

  const catalog = async (link: PostgresLink): Promise<Catalog> => {
    const { rows } = await link.send(
      [
        { text: 'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY' },
        readSettings(link, searchPath, OWN_CALL),
        {
          text: 'SELECT pg_catalog.current_database(), pg_catalog.to_json(pg_catalog.current_schemas(false))',
        },
        CATALOG_SETTINGS,
      ],
      2,
    );
    const query = async <Row>(sql: string): Promise<Row[]> =>
      (await link.send([{ text: `SELECT row_to_json(r) FROM (${sql}) r` }])).rows.map(([row]) =>
        JSON.parse(row ?? ''),
      );
    const result = await readCatalog(
      query,
      (ids) => views.read(link, ids),
      rows[0]?.[0] ?? '',
      JSON.parse(rows[0]?.[1] ?? '[]'),
    );
    await versions.noteRelations(link);
    await link.send([ROLLBACK]);
    return result;
  };

  return {
    dialect: 'postgres',
    concurrency: forCallers(size),
    catalog: () => pool.use(OWN_CALL, (link) => rolledBackOnFailure(link, catalog(link))),
    schemaVersion: async () => {
      await views.checkLocks((statement) => readOnly(statement, OWN_CALL));
      return views.stamped(await versions.check((statement) => readOnly(statement, OWN_CALL)));
    },
    plan: async (sql, options) => {
      const explain = withParameters(`EXPLAIN (VERBOSE, FORMAT JSON) ${subquery(sql)}`, options);
      const explained = await readOnly(explain, options, LARGEST_PLAN);
      if (explained.flooded) throw new EngineError('runtime', 'The plan of the query is too large to read.');
      const scans = scansOf(JSON.parse(explained.rows[0]?.[0] ?? '')[0].Plan);
      const names = JSON.stringify(scans.map(({ node }) => [node.Schema, node['Relation Name']]));
      const sizes = await readOnly({ text: TABLE_SIZES, values: [names] }, options);
      return { rowsScanned: rowsScanned(scans, sizes.rows.flat().map(Number)), costUsd: null };
    },
    read: async (sql, options) => {
      const query = withParameters(subquery(sql, options.maxRows), options);
      const [answer, version] = await pool.use(options, async (link) => {
        const isWanted = options.withSchemaVersion && views.areComplete;
        const statements = isWanted ? versions.riderFor(link) : [];
        const [answer, , ...answers] = await exchange(link, query, options, wireLimit(options), statements);
        const isKnowable = isWanted && views.areComplete && link.usable;
        return [
          answer as Answer,
          isKnowable ? await versions.after(link, { statements, answers }) : null,
        ] as const;
      });
      const result = await decoder.decode(answer, options, (statement) => readOnly(statement, OWN_CALL));
      return version === null ? result : { ...result, schemaVersion: views.stamped(version) };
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

function openWriter(address: PostgresAddress): Promise<WriteEngine> {
  const decoder = new ResultDecoder(true);
  const pool = new Pool(
    Math.min(SERVER_WRITERS, address.maxConnections),
    async (signal) => {
      const link = await PostgresLink.connect({ ...address, signal });
      return settingUp(link, signal, async () => {
        link.pinned = await link.isDirect();
        // A server that refuses these still has the timeouts of each transaction.
        if (link.pinned) await link.send([NOTICE_VANISHING]).catch(() => {});
      });
    },
    { isRemote: true },
  );
  return pooledWriter('postgres', pool, {
    isReadOnly: async (link) =>
      (await link.send([{ text: 'SHOW transaction_read_only' }])).rows[0]?.[0] === 'on',
    pipeline: async (link, statements, first) => {
      if (first && !link.pinned) await ping(link);
      const opening = first ? beginWrite(first.lockWaitMs) : [];
      const own = statements.map(({ sql, parameters, keepPlan }) => ({
        text: sql,
        values: parameters.map(onWire),
        keepPlan,
      }));
      const results: StatementResult[] = [];
      for (const answer of await link.sendAll([...opening, ...own], opening.length)) {
        const { columns, rows } = await decoder.decode(answer, UNCAPPED, (statement) =>
          link.send([statement]),
        );
        const changed = Number(/^(?:INSERT \d+|UPDATE|DELETE|MERGE) (\d+)$/.exec(answer.tag)?.[1] ?? 0);
        results.push({ columns, rows, changed });
      }
      return results;
    },
    commit: async (link) => {
      const { tag } = await link.send([{ text: 'COMMIT' }]);
      if (tag !== 'COMMIT') throw new EngineError('runtime', 'The transaction has been rolled back.');
    },
    rollback: (link) => link.send([ROLLBACK]),
  });
}

/** Behind a pooler no witness can find a silent connection, and a write has no short timeout that would. */
async function ping(link: PostgresLink): Promise<void> {
  const timer = setTimeout(() => link.cut(), CANCEL_TIMEOUT_MS);
  await link.send([{ text: 'SELECT 1' }]).finally(() => clearTimeout(timer));
}

const onWire = (value: Parameter): string | Buffer | null =>
  value instanceof Uint8Array ? Buffer.from(value) : value === null ? null : String(value);
