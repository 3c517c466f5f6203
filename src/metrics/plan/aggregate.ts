// One pass over the rows of a dataset, which gives the totals of several leaves.
import { groupBy } from '../../common/collections.js';
import type { Expression } from '../../semantic/typed/expression.js';
import type { Grain } from '../../semantic/typed/time.js';
import { binary } from '../../sql/syntax/build.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { countOnce } from '../rows/count-once.js';
import { type Flow, only, total } from '../rows/flow.js';
import { Rows } from '../rows/rows.js';
import { count, ignoresRepeats, tallyOf } from '../rows/tally.js';
import { allOf, anyOf, call, isNotNull, number, ONE, when } from '../tree/nodes.js';
import { Source } from '../tree/source.js';
import { type Context, groupKey, type Question } from './context.js';
import { credited } from './conversion.js';
import { fillPeriods } from './fill-periods.js';
import type { Leaf } from './leaves.js';
import { refuseMasked } from './masked.js';
import { filtersOf, type Scan } from './scans.js';
import { atSnapshot, snapshotKeys } from './snapshot.js';
import { timedRows } from './timed-rows.js';
import { Timeline } from './timeline.js';
import { DAY_KEY, reduceDays, type Totals, totalsIn } from './totals.js';

const passedOf = ({ column }: Leaf): string => `n_${column}`;

/** There is more than one where some leaves read the totals at a later time. */
export function aggregate(context: Context, question: Question, scan: Scan): Totals[] {
  const { leaves, lead, measure } = scan;
  const rows = new Rows(context, measure.dataset, measure.time);
  const shared = filtersOf(lead).filter((filter) => leaves.every((leaf) => filtersOf(leaf).includes(filter)));
  const timeline = new Timeline(rows, question, shared);
  const timed = timedRows(rows, timeline, scan);
  const conditions = new Map<Leaf, Expr>();
  for (const leaf of leaves) {
    const filters = filtersOf(leaf);
    refuseMasked(
      rows,
      leaf.metric,
      filters.filter((filter) => !question.where.includes(filter)),
    );
    const own = filters.filter((filter: Expression) => !shared.includes(filter));
    if (own.length > 0) conditions.set(leaf, allOf(own.map((filter) => rows.condition(filter))));
  }
  if (conditions.size === leaves.length) rows.source.where.push(anyOf([...conditions.values()]));

  // A leaf that shares the pass has no value, not even a count of 0, in a group where no row meets its filter.
  const counted =
    question.groups.length > 0 ? [...conditions].filter(([leaf]) => needsRowCount(leaf, scan)) : [];
  const { snapshot } = measure;
  const keys = new Map([...timed.keys, ...(snapshot ? snapshotKeys(rows, snapshot, lead.metric.name) : [])]);
  let flow: Flow = { source: rows.source, keys, tallies: [] };
  if (lead.conversion) flow = credited(rows, flow, lead.conversion);
  else {
    const tallies = [
      ...leaves.map((leaf) =>
        tallyOf(rows, leaf.metric.name, leaf.metric.measure.aggregate, conditions.get(leaf) ?? null),
      ),
      ...counted.map(([, condition]) => count(context.forms, when(condition, ONE))),
    ];
    const fragile = leaves.find(({ metric }) => !ignoresRepeats(metric.measure.aggregate));
    flow = countOnce(rows, { ...flow, tallies }, fragile?.metric.name ?? null);
  }
  flow = timed.spread(flow);
  const days = timed.dayGrain ? [DAY_KEY] : [];
  if (snapshot) {
    const ofSnapshot = [...timeline.otherGroups].filter(
      ([, group]) => rows.reach(group).dimension === snapshot.dimension.dimension,
    );
    flow = atSnapshot(context, flow, snapshot, [
      ...timeline.groups.keys(),
      ...ofSnapshot.map(([key]) => key),
      ...days,
    ]);
  }

  const keyNames = [...question.groups.map((_, position) => groupKey(position)), ...days];
  const names = [...leaves.map(({ column }) => column), ...counted.map(([leaf]) => passedOf(leaf))];
  let totals = totalsIn(
    context,
    total(context, { ...flow, keys: only(flow.keys, keyNames) }, names),
    keyNames,
    names,
  );
  if (lead.metric.joinToTimeSpine && timeline.groups.size > 0)
    totals = fillPeriods(rows, totals, timeline, timed.dayGrain, lead.filters);
  if (lead.cumulative && timed.dayGrain)
    totals = reduceDays(context, filled(totals, leaves), lead.cumulative.periodAggregate);

  const byOffsets = groupBy(leaves, ({ offsets }) => [JSON.stringify(offsets)]);
  return Array.from(byOffsets.values(), (alike) => viewOf(context, totals, alike, scan, timeline));
}

const needsRowCount = ({ metric, presence }: Leaf, { leaves, offsets }: Scan): boolean =>
  presence !== null ||
  !['sum', 'min', 'max', 'avg'].includes(metric.measure.aggregate.kind) ||
  leaves.some((leaf) => leaf.offsets.length > offsets.length);

function filled(totals: Totals, leaves: readonly Leaf[]): Totals {
  const columns = new Map(totals.columns);
  for (const { column, metric } of leaves)
    if (metric.fillNullsWith !== null)
      columns.set(column, call('coalesce', columns.get(column) as Expr, number(metric.fillNullsWith)));
  return { ...totals, columns };
}

/** The totals as some of the scan's leaves see them, which all have the same offsets. */
function viewOf(
  { times }: Context,
  totals: Totals,
  leaves: readonly Leaf[],
  scan: Scan,
  timeline: Timeline,
): Totals {
  const source = new Source(totals.source.first);
  source.joins.push(...totals.source.joins);
  source.where.push(...totals.source.where);
  const columns = new Map<string, Expr>();
  const passes = leaves.flatMap((leaf) => {
    const [value, passed] = [totals.columns.get(leaf.column) as Expr, totals.columns.get(passedOf(leaf))];
    const hasRows = passed && binary('>', passed, number(0));
    columns.set(leaf.column, hasRows ? when(hasRows, value) : value);
    if (leaf.presence) columns.set(leaf.presence, hasRows ? when(hasRows, ONE) : ONE);
    return hasRows ?? [];
  });
  if (leaves.length < scan.leaves.length && passes.length === leaves.length) source.where.push(anyOf(passes));
  const offsets = scan.offsets.length > 0 ? [] : (leaves[0]?.offsets ?? []);
  const keys = new Map(totals.keys);
  for (const [key, { grain }] of offsets.length > 0 ? timeline.groups : []) {
    const value = keys.get(key) as Expr;
    const moved = offsets.reduceRight(
      (moment, offset) => ('span' in offset ? times.add(moment, offset.span) : moment),
      { value },
    );
    keys.set(key, times.truncate(moved, grain as Grain));
    source.where.push(isNotNull(value));
  }
  return { source, keys, columns };
}
