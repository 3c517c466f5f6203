import type { Witness } from '../silence.js';
import type { PostgresLink } from './link.js';

/** A process id can be used again, and an address can lead to several servers. */
export const WHO_AM_I = `SELECT pg_catalog.pg_backend_pid(), extract(epoch FROM pg_catalog.clock_timestamp()),
  extract(epoch FROM pg_catalog.pg_postmaster_start_time())`;

const SESSION = `pg_catalog.pg_stat_activity
  WHERE pid = $1 AND coalesce(extract(epoch FROM backend_start) <= $2::numeric, true)
    AND extract(epoch FROM pg_catalog.pg_postmaster_start_time())::text = $3`;

const STATE = `SELECT CASE WHEN extract(epoch FROM pg_catalog.pg_postmaster_start_time())::text = $3 THEN
  coalesce((SELECT coalesce(state, 'disabled') FROM ${SESSION}), 'idle') ELSE 'disabled' END`;

/** `values` are what `WHO_AM_I` gave the session. */
export function postgresWitness(other: PostgresLink, values: (string | null)[]): Witness {
  return {
    seesIdle: async () => {
      const state = (await other.send([{ text: STATE, values }])).rows[0]?.[0];
      return !state || state === 'disabled' ? null : state.startsWith('idle');
    },
    endSession: () =>
      other.send([{ text: `SELECT pg_catalog.pg_terminate_backend(pid) FROM ${SESSION}`, values }]),
    close: () => {
      other.cut();
      return other.close();
    },
  };
}
