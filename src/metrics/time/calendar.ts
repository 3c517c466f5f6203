import type { Grain } from '../../semantic/typed/time.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { METRIC_LIMITS } from '../limits.js';
import type { Context } from '../plan/context.js';
import { MetricRefusal } from '../refusal.js';
import { item, select } from '../tree/nodes.js';
import { intervalOf, isFiner } from './grains.js';
import { nextStart, startOf } from './local-time.js';
import type { Range } from './range.js';
import { type ReadableSpine, readableSpines, useSpine } from './spines.js';

/** Where a calendar must begin and end if the request's range leaves that open. */
export interface Extent {
  first(): Expr;
  last(): Expr;
}

/** The coarsest spine whose rows fall into periods of this grain. */
export function spineFor({ view }: Context, step: Grain): ReadableSpine | undefined {
  return readableSpines(view)
    .filter(({ spine: { grain } }) => grain === step || (isFiner(grain, step) && grain !== 'week'))
    .reduce<ReadableSpine | undefined>(
      (best, each) => (best && !isFiner(best.spine.grain, each.spine.grain) ? best : each),
      undefined,
    );
}

/** A step with the start of each period as `t`. It may reach past the range. */
export function calendar(context: Context, step: Grain, range: Range | null, extent: Extent | null): string {
  const { steps, times, forms } = context;
  const spine = spineFor(context, step);
  if (spine)
    return context.shared(`calendar ${step}`, () => {
      const { use, column } = useSpine(context, spine);
      const start = times.truncate({ value: column(spine.spine.column) }, step);
      return steps.add('calendar', select({ items: [item(start, 't')], from: use.item, distinct: true }));
    });
  const interval = intervalOf({ count: 1, grain: step });
  const { start = null, before = null } = range ?? {};
  const length = nextStart(0n, step) - startOf(0n, step);
  const isOpen = start === null || before === null;
  if (isOpen ? !extent || isFiner(step, 'hour') : (before - start) / length > METRIC_LIMITS.periods) {
    const message = `The model has no time spine by the ${step}, so a calendar is made for the request. Give a time_range with a start and an end, of at most ${METRIC_LIMITS.periods} ${step}s.`;
    throw new MetricRefusal('needs-time', message);
  }
  const bound = (time: bigint | null, side: keyof Extent): Expr =>
    time === null
      ? times.timestamp(times.truncate({ value: (extent as Extent)[side]() }, step))
      : times.literal(startOf(time, step));
  const items = [
    item(bound(start, 'first'), 'lo'),
    item(bound(before === null ? null : before - 1n, 'last'), 'hi'),
  ];
  const bounds = steps.add('bounds', select({ items, from: null }));
  const series = steps.next('series', forms.query(forms.answers.calendar(interval), bounds));
  const period = times.truncate({ value: series.column('t') }, step);
  return steps.add('calendar', select({ items: [item(period, 't')], from: series.item }));
}
