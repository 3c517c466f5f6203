import type { Command } from 'commander';
import type { RecordFilter } from '../../audit/audit-log.js';
import { SetupError } from '../../common/setup-error.js';

export interface PeriodFlags {
  readonly since?: string;
  readonly until?: string;
}

const DAY = /^\d{4}-\d\d-\d\d/;
const INSTANT = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d))?$/i;

/** No variable sets these, since one left in a shell would hide records. */
export const withPeriodFlags = (command: Command): Command =>
  command
    .option('--since <when>', 'an age (12h, 7d), a date (2026-01-31, UTC) or an instant (default: the start)')
    .option('--until <when>', 'only records before this age, date or instant');

export async function periodOf(flags: PeriodFlags): Promise<Pick<RecordFilter, 'from' | 'until'>> {
  const [from, until] = [await momentOf('--since', flags.since), await momentOf('--until', flags.until)];
  if (from && until && until <= from) throw new SetupError('--until must be later than --since.');
  return { from, until };
}

async function momentOf(name: string, given: string | undefined): Promise<Date | undefined> {
  if (given === undefined) return undefined;
  const text = given.trim();
  const { durationMs } = await import('../../contract/duration.js');
  const moment = new Date(INSTANT.test(text) ? text : Math.max(0, Date.now() - durationMs(text)));
  const [day] = DAY.exec(text) ?? [];
  // Date takes 30 February for a day in March.
  if (moment.getTime() >= 0 && (!day || new Date(day).toISOString().startsWith(day))) return moment;
  throw new SetupError(
    `${name} takes an age, such as 12h or 7d; a date, such as 2026-01-31; or an instant, such as 2026-01-31T09:00:00Z.`,
  );
}
