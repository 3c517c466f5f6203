import type { AuditLog } from '../audit/audit-log.js';
import { recordsLost } from '../audit/records-lost.js';
import { shutdownTimes } from '../server/limits.js';
import { COULD_NOT_RUN } from './exit-status.js';

/** Ends the process in time if its orderly shutdown does not, as when a database is silent. */
export function exitWithin(seconds: number, audit: AuditLog, say: (message: string) => void): void {
  const giveUp = (): void => {
    const { unstored } = audit;
    const lost = unstored > 0 ? recordsLost(unstored) : 'No audit record is lost.';
    say(
      `Stopped at --shutdown-seconds, still waiting for the Docket or the database. ${lost} The next gateway settles any approved write that was under way.`,
    );
    process.exit(unstored > 0 ? COULD_NOT_RUN : undefined);
  };
  setTimeout(giveUp, shutdownTimes(seconds).exitMs).unref();
}
