// A custom grain is a column of a time spine, such as the fiscal quarter of each day.
import type { Grain, Span } from '../../semantic/typed/time.js';
import { binary } from '../../sql/syntax/build.js';
import type { Expr } from '../../sql/syntax/tree.js';
import type { Context } from '../plan/context.js';
import { unsupported } from '../refusal.js';
import { ascending, call, equal, isNotNull, item, number, over, select, when } from '../tree/nodes.js';
import { Source } from '../tree/source.js';
import { spineWith, useSpine } from './spines.js';
import type { Moment } from './times.js';

export interface CustomGrain {
  readonly base: Grain;
  /** Its values are times too. */
  readonly isTime: boolean;
  /** Adds a step with each base period as `t`, and its custom period as `p`. */
  step(): string;
}

export function customGrain(context: Context, name: string): CustomGrain {
  const { view, steps, times } = context;
  const found = spineWith(view, name);
  if (!found) throw unsupported(`The grain ${name} is in no time spine that you may read.`);
  const base = found.spine.grain;
  const isTime = /^(date|timestamp)/.test(found.column.type.family);
  const add = (): string => {
    const { use, column } = useSpine(context, found);
    const start = (of: string): Expr => times.truncate({ value: column(of) }, base);
    const period = isTime ? start(found.column.name) : column(found.column.name);
    const items = [item(start(found.spine.column), 't'), item(period, 'p')];
    return steps.add('periods', select({ items, from: use.item, distinct: true }));
  };
  return { base, isTime, step: () => context.shared(`custom ${name}`, add) };
}

export function customPeriod(context: Context, source: Source, moment: Moment, grain: CustomGrain): Expr {
  const periods = context.steps.use(grain.step());
  source.join('left', periods, equal(periods.column('t'), context.times.truncate(moment, grain.base)));
  return periods.column('p');
}

/** The same place in a later custom period, or its last if it is shorter. Rows that have none are dropped. */
export function moveByCustomPeriods(context: Context, source: Source, moment: Moment, span: Span): Moment {
  const { steps, times } = context;
  const grain = customGrain(context, span.grain);
  const moves = steps.use(
    context.shared(`move ${span.count} ${span.grain}`, () => movesOf(context, grain, span.count)),
  );
  source.join('inner', moves, equal(moves.column('t'), times.truncate(moment, grain.base)));
  return { value: moves.column('later'), startOf: grain.base };
}

function movesOf({ steps }: Context, grain: CustomGrain, count: number): string {
  const all = steps.use(grain.step());
  const place = over(call('row_number'), [], [ascending(all.column('t'))]);
  const numbered = steps.add(
    'numbered',
    select({
      items: [item(all.column('t'), 't'), item(all.column('p'), 'p'), item(place, 'n')],
      from: all.item,
    }),
  );
  const [rows, from, to] = [steps.use(numbered), steps.use(numbered), steps.use(numbered)];
  const [first, last] = [call('min', rows.column('n')), call('max', rows.column('n'))];
  const later = (end: Expr): Expr =>
    over(call(count < 0 ? 'lag' : 'lead', end, number(Math.abs(count))), [], [ascending(first)]);
  const ends = steps.next(
    'ends',
    select({
      items: [
        item(rows.column('p'), 'p'),
        item(binary('-', later(first), first), 'ahead'),
        item(later(last), 'last'),
      ],
      from: rows.item,
      where: [isNotNull(rows.column('p'))],
      groups: 1,
    }),
  );
  const moved = binary('+', from.column('n'), ends.column('ahead'));
  const source = new Source(from)
    .join('inner', ends, equal(ends.column('p'), from.column('p')))
    .join(
      'inner',
      to,
      equal(to.column('n'), when(binary('>', moved, ends.column('last')), ends.column('last'), moved)),
    );
  return steps.add(
    'moves',
    select({ items: [item(from.column('t'), 't'), item(to.column('t'), 'later')], from: source.from }),
  );
}
