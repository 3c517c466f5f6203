// The database's clock is in UTC, and a time dimension is on the clocks of the request's zone.
import { clockRead } from '../../sql/functions/clock-read.js';
import type { Expr } from '../../sql/syntax/tree.js';
import type { Context } from '../plan/context.js';
import { invalid } from '../refusal.js';
import { NULL } from '../tree/nodes.js';

const TODAY = /^(?:CURRENT_DATE|CURDATE|TODAY)\b/;
const NOW = /^(?:NOW|LOCALTIMESTAMP|(?:CURRENT|TRANSACTION|STATEMENT)_TIMESTAMP)\b/;

export const convertsZone = (node: Expr): boolean =>
  (node.kind === 'call' && /^(timezone|convert_tz|at_timezone)$/i.test(node.name.name)) ||
  (node.kind === 'cast' && /^timestamptz|with time zone/.test(node.type.name)) ||
  (node.kind === 'construct' && node.words.some((word) => word.includes('TIME ZONE')));

/** For a node of a condition on a time dimension. Undefined if no zone bears on it. */
export function onLocalClock({ times, forms }: Context, node: Expr): Expr | undefined {
  if (times.zone.isUtc) return undefined;
  const clock = clockRead(node, forms.dialect);
  if (!clock && !convertsZone(node)) return undefined;
  const now = times.local(forms.apply('CURRENT_TIMESTAMP', NULL));
  if (clock && NOW.test(clock)) return now;
  if (clock && TODAY.test(clock)) return times.truncate({ value: now }, 'day');
  throw invalid(
    `Times are already on the clocks of ${times.zone.name}, so a filter on one cannot use ${clock ?? 'another zone'}. Compare it with CURRENT_DATE, CURRENT_TIMESTAMP or a written time.`,
  );
}
