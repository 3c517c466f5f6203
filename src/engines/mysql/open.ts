import { namedRows } from '../catalog-parts.js';
import { type MysqlAddress, mysqlAddress } from '../connect/mysql-address.js';
import type { ServerUrl } from '../connect/server-url.js';
import type { CallOptions, Engine, Server, WriteEngine } from '../engine.js';
import {
  backstopMs,
  forCallers,
  LOCK_TIMEOUT_MS,
  OWN_CALL,
  SERVER_READERS,
  SERVER_WRITERS,
  VANISHED_MS,
} from '../limits.js';
import { Pool } from '../pool.js';
import { pooledWriter } from '../pooled-writer.js';
import { requireQuery } from '../query-text.js';
import { readCatalog, SCHEMA_CHECKSUM } from './catalog.js';
import { partlyGrantedTables } from './column-grants.js';
import { MysqlLink } from './link.js';

// MariaDB loses rows when it turns a policy's nested EXISTS into IN below an outer join. Its cache of subqueries
// takes `acme` for `ácme`, and so would give one tenant's row the answer that was found for another's.
const FOR_POLICIES = "/*M! , optimizer_switch = 'exists_to_in=off,subquery_cache=off' */";

// Of the server's modes, a read keeps only the one that refuses queries without changing their meaning.
// GROUP_CONCAT would otherwise cut its result in silence, at 1 KB in MySQL.
const READ_SESSION = `sql_mode = if(find_in_set('ONLY_FULL_GROUP_BY', @@sql_mode), 'ONLY_FULL_GROUP_BY', ''),
  sql_auto_is_null = 0, group_concat_max_len = ${2 ** 24} ${FOR_POLICIES}`;

const WRITE_SESSION = `sql_mode = 'STRICT_ALL_TABLES,NO_ZERO_DATE,NO_ZERO_IN_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION,NO_AUTO_VALUE_ON_ZERO',
  sql_auto_is_null = 0, foreign_key_checks = 1, unique_checks = 1, autocommit = 0,
  innodb_lock_wait_timeout = ${LOCK_TIMEOUT_MS / 1000}, lock_wait_timeout = ${LOCK_TIMEOUT_MS / 1000}
  /*M! , max_statement_time = ${OWN_CALL.timeoutMs / 1000} */ ${FOR_POLICIES}`;

const UNPLANNED =
  "The database accepts the query, but could not plan it: to plan a view, the gateway's role needs SHOW VIEW on it and SELECT on its tables.";

const READ_ONLY_SWITCHES = `SHOW VARIABLES WHERE variable_name IN
  ('read_only', 'innodb_read_only', 'transaction_read_only', 'tx_read_only')`;

const NO_LIMIT = '18446744073709551615';

const DDL_COUNTERS = `SHOW GLOBAL STATUS WHERE variable_name REGEXP '^Com_(create|alter|drop|rename|grant|revoke)'`;

// A `?` stands for one place only, whereas a variable may be read any number of times.
const setVariables = (parameters: readonly string[], value: '?' | 'NULL'): string =>
  `SET ${parameters.map((_, index) => `@countersign_${index + 1} = ${value}`).join(', ')}`;

// MySQL has no timeout for an idle transaction, only for an idle session. We close those sooner ourselves.
const poolOf = (address: MysqlAddress, size: number, sessionSettings: string): Pool<MysqlLink> =>
  new Pool(
    Math.min(size, address.maxConnections),
    (signal) =>
      MysqlLink.connect(address, `wait_timeout = ${VANISHED_MS / 1000}, ${sessionSettings}`, signal),
    { idleMs: VANISHED_MS - 5000, isRemote: true },
  );

export function serverAt(url: ServerUrl): Server {
  const address = mysqlAddress(url);
  return { openReader: () => openReader(address), openWriter: () => openWriter(address) };
}

async function openReader(address: MysqlAddress): Promise<Engine> {
  const pool = poolOf(address, SERVER_READERS, READ_SESSION);
  await pool.use(OWN_CALL, async () => {});

  const readOnly = <T>(
    options: CallOptions,
    maxRows: number,
    work: (link: MysqlLink) => Promise<T>,
  ): Promise<T> =>
    pool.use(options, async (link) => {
      const timeout = link.mariadb
        ? `max_statement_time = ${backstopMs(options) / 1000}`
        : `max_execution_time = ${backstopMs(options)}`;
      const limit = maxRows < Number.MAX_SAFE_INTEGER ? Math.floor(maxRows) + 1 : NO_LIMIT;
      await link.start(`SET ${timeout}, sql_select_limit = ${limit}`);
      await link.command('START TRANSACTION READ ONLY');
      const { parameters = [] } = options;
      try {
        if (parameters.length > 0) await link.execute(setVariables(parameters, '?'), parameters);
        return await work(link);
      } finally {
        const endings = parameters.length > 0 ? ['ROLLBACK', setVariables(parameters, 'NULL')] : ['ROLLBACK'];
        for (const sql of endings) if (link.usable) await link.command(sql).catch(() => link.close());
      }
    });

  let known = { counters: '', version: '', trustedUntil: 0 };
  // The checksum opens every table, so on a large server it is given a twentieth of the time, unless the
  // server has counted a DDL statement. The counters alone would miss the end of a slow ALTER.
  const schemaVersion = async (link: MysqlLink): Promise<string> => {
    const counters = String(await link.command(DDL_COUNTERS));
    const start = performance.now();
    if (counters === known.counters && start < known.trustedUntil) return known.version;
    const version = String([
      await link.command(SCHEMA_CHECKSUM),
      await partlyGrantedTables(link).then(JSON.stringify),
    ]);
    known = { counters, version, trustedUntil: start + 20 * (performance.now() - start) };
    return version;
  };

  return {
    dialect: 'mysql',
    concurrency: forCallers(Math.min(SERVER_READERS, address.maxConnections)),
    catalog: () =>
      readOnly(OWN_CALL, Infinity, async (link) =>
        readCatalog(
          async (sql) => namedRows(await link.execute(sql, [])),
          link.mariadb,
          await partlyGrantedTables(link),
        ),
      ),
    schemaVersion: () => readOnly(OWN_CALL, Infinity, schemaVersion),
    plan: async (sql, options) => {
      requireQuery(sql);
      const plan = await readOnly(options, Infinity, (link) => link.explain(sql));
      if (!plan) return { rowsScanned: null, costUsd: null, unplanned: UNPLANNED };
      // Names in angle brackets are the plan's own intermediate results.
      const scans = namedRows<{ table: string | null; rows: unknown }>(plan).filter(
        ({ table }) => !table?.startsWith('<'),
      );
      return { rowsScanned: scans.reduce((sum, { rows }) => sum + (Number(rows) || 0), 0), costUsd: null };
    },
    read: async (sql, options) => {
      requireQuery(sql);
      const { columns, rows, cutBy } = await readOnly(options, options.maxRows, (link) =>
        link.read(sql, options),
      );
      return { columns, rows, cutBy };
    },
    close: () => pool.close(),
  };
}

const lockWaits = new WeakMap<MysqlLink, number>();

/** It is set in whole seconds, and only MariaDB takes none. */
async function setLockWait(link: MysqlLink, ms: number): Promise<void> {
  if (ms === (lockWaits.get(link) ?? LOCK_TIMEOUT_MS)) return;
  const seconds = Math.max(link.mariadb ? 0 : 1, Math.round(ms / 1000));
  await link.command(`SET innodb_lock_wait_timeout = ${seconds}, lock_wait_timeout = ${seconds}`);
  lockWaits.set(link, ms);
}

const openWriter = (address: MysqlAddress): Promise<WriteEngine> =>
  pooledWriter('mysql', poolOf(address, SERVER_WRITERS, WRITE_SESSION), {
    isReadOnly: async (link) =>
      (await link.command(READ_ONLY_SWITCHES)).some(([, value]) => String(value) !== 'OFF'),
    begin: async (link, lockWaitMs) => {
      await link.start('SET TRANSACTION ISOLATION LEVEL READ COMMITTED');
      await setLockWait(link, lockWaitMs);
      await link.command('START TRANSACTION');
    },
    execute: (link, sql, parameters) => link.execute(sql, parameters),
    commit: (link) => link.command('COMMIT'),
    rollback: (link) => link.command('ROLLBACK'),
  });
