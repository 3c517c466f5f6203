// A request with no metrics: the distinct combinations of its dimensions.
import type { Dataset } from '../../semantic/typed/dataset.js';
import type { Reference } from '../../semantic/typed/expression.js';
import { type Grain, METRIC_TIME } from '../../semantic/typed/time.js';
import { invalid } from '../refusal.js';
import { condition, type Field, grainNeeded, plainField, timeField } from '../rows/fields.js';
import { type Place, Rows } from '../rows/rows.js';
import { calendar } from '../time/calendar.js';
import { finest } from '../time/grains.js';
import { item, NULL, select, union } from '../tree/nodes.js';
import { Source } from '../tree/source.js';
import type { Use } from '../tree/steps.js';
import type { Answer } from './combine.js';
import { type Context, type Group, groupKey, type Question } from './context.js';

export const namesIn = ({ groups, where }: Pick<Question, 'groups' | 'where'>): Group[] => [
  ...groups,
  ...where.flatMap(({ references }) => [...references.values()].filter((each) => each.kind === 'dimension')),
];

/** `root` is null where only `metric_time` is named. */
export function distinctValues(context: Context, root: Dataset | null, question: Question): Answer {
  const { steps, times } = context;
  const { groups, where, range } = question;
  const rows = root && new Rows(context, root);
  const step = finest(
    namesIn(question).map((name) => (name.name === METRIC_TIME ? grainNeeded(context, name) : null)),
  );
  if (range && !step)
    throw invalid('With no metrics, time_range has no time to apply to. Filter a time dimension in where.');
  const days = step && new Source(steps.use(calendar(context, step, range, null)));
  const clock = { value: days?.first.column('t') ?? NULL, startOf: step as Grain };
  const groupField = (group: Group): Field =>
    days && group.name === METRIC_TIME
      ? timeField(context, days, clock, group, null)
      : (rows as Rows).group(group);
  const fieldOf = (reference: Reference): Field =>
    reference.kind === 'dimension' ? groupField(reference) : (rows?.field(reference) ?? plainField(NULL));
  const items = groups.map((group, position) => item(groupField(group).value(), groupKey(position)));
  const conditions = [
    ...where.map((filter) => condition(context, filter, fieldOf)),
    ...(range ? times.within(clock, range) : []),
  ];

  // A full join, which MySQL lacks: each joined table in turn keeps all its rows.
  const kept = rows
    ? [...rows.places.map(usesTo), ...Array.from(rows.joinedMetrics.values(), (use) => [use])]
    : [];
  const arms = [[], ...kept].map((whole: Use[]) => {
    const source = new Source(rows ? rows.source.first : (days as Source).first);
    if (rows && days) source.join('cross', days.first, null);
    source.joins.push(...(days?.joins ?? []));
    for (const { type, use, on } of rows?.source.joins ?? [])
      source.join(whole.includes(use) ? 'right' : type, use, on);
    return select({
      items,
      from: source.from,
      where: [...(rows?.source.where ?? []), ...conditions],
      distinct: true,
    });
  });
  const values = steps.next('values', arms.length === 1 && arms[0] ? arms[0] : union(arms, false));
  return {
    source: new Source(values),
    groups: groups.map((_, position) => values.column(groupKey(position))),
    values: [],
  };
}

const usesTo = (place: Place | null): Use[] => (place ? [...usesTo(place.parent), place.use] : []);
