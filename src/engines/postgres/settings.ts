import type { CallOptions } from '../engine.js';
import { backstopMs, OWN_CALL, VANISHED_MS } from '../limits.js';
import type { PostgresLink, Statement } from './link.js';

/** How SQL is read and values are written, whatever the server, database or role prefers. */
const PINNED = {
  standard_conforming_strings: 'on',
  DateStyle: 'ISO, MDY',
  IntervalStyle: 'postgres',
  bytea_output: 'hex',
  extra_float_digits: '3',
  transform_null_equals: 'off',
};

/** Settings that older servers lack. */
const WHERE_KNOWN = {
  // It aggregates below a join, and so could fail on a row that an access policy hides.
  enable_eager_aggregate: 'off',
};

function set(scope: 'local' | 'session', settings: Record<string, string>): Statement {
  const calls = Object.keys(settings).map((name, index) => {
    const call = `pg_catalog.set_config('${name}', $${index + 1}, ${scope === 'local'})`;
    return name in WHERE_KNOWN
      ? `CASE WHEN pg_catalog.current_setting('${name}', true) IS NOT NULL THEN ${call} END`
      : call;
  });
  return { text: `SELECT ${calls.join(', ')}`, values: Object.values(settings) };
}

const forReads = (searchPath: string): Record<string, string> => ({
  ...PINNED,
  ...WHERE_KNOWN,
  TimeZone: 'UTC',
  search_path: searchPath,
});

/** Spares each read most of its settings. Behind a pooler the session is not ours, so each read sets them all. */
export async function pinSession(link: PostgresLink, searchPath: string): Promise<void> {
  if (!(await link.isDirect())) return;
  await link.send([set('session', forReads(searchPath))]);
  link.pinned = true;
}

const readText = (shared: Record<string, string>): string =>
  set('local', { ...shared, statement_timeout: '', 'countersign.principal': '' }).text;

const [PINNED_READ, POOLED_READ] = [readText({}), readText(forReads(''))];

export function readSettings(link: PostgresLink, searchPath: string, options: CallOptions): Statement {
  const own = [String(backstopMs(options)), options.principal ?? ''];
  return link.pinned
    ? { text: PINNED_READ, values: own, keepPlan: true }
    : { text: POOLED_READ, values: [...Object.values(forReads(searchPath)), ...own] };
}

export const CATALOG_SETTINGS: Statement = set('local', {
  search_path: 'pg_catalog',
  jit: 'off',
  idle_in_transaction_session_timeout: String(VANISHED_MS),
});

/** A server that is cut off half way through a request or its answer is not idle, and only TCP can tell it. */
export const NOTICE_VANISHING: Statement = set('session', {
  tcp_keepalives_idle: '30',
  tcp_keepalives_interval: '10',
  tcp_keepalives_count: '3',
  tcp_user_timeout: String(VANISHED_MS),
});

export const beginWrite = (lockWaitMs: number): Statement[] =>
  [
    { text: 'BEGIN ISOLATION LEVEL READ COMMITTED' },
    set('local', {
      ...PINNED,
      // Zero would be no limit.
      lock_timeout: String(Math.max(1, lockWaitMs)),
      statement_timeout: String(OWN_CALL.timeoutMs),
      // A gateway that vanishes must not keep its row locks.
      idle_in_transaction_session_timeout: String(VANISHED_MS),
    }),
    {
      text: `SELECT pg_catalog.set_config('synchronous_commit', 'on', true)
           WHERE pg_catalog.current_setting('synchronous_commit') = 'off'`,
    },
  ].map((statement) => ({ ...statement, keepPlan: true }));
