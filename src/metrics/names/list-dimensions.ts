import { foldName } from '../../semantic/names.js';
import type { Dataset, Join } from '../../semantic/typed/dataset.js';
import type { Measure, TypedMetric } from '../../semantic/typed/metric.js';
import { GRAINS, type Grain, METRIC_TIME } from '../../semantic/typed/time.js';
import { measuresOf } from '../plan/metric-parts.js';
import { MetricRefusal } from '../refusal.js';
import type { ListedDimension } from '../request.js';
import { ignoresRepeats } from '../rows/tally.js';
import { coarsest, isFiner } from '../time/grains.js';
import { readableSpines } from '../time/spines.js';
import type { NoSuchDimension } from './names.js';
import { closest, listed } from './offers.js';
import { isToMany } from './paths.js';
import type { View } from './view.js';

const MOST_WAYS = 5;

/** What all the metrics can be grouped and filtered by. With none, every dimension that the caller sees. */
export function sharedDimensions(
  view: View,
  metrics: readonly TypedMetric[],
  via: readonly string[],
): ListedDimension[] {
  const measures = metrics.flatMap(measuresOf);
  if (measures.length === 0) {
    const all = view.model.datasets.flatMap((dataset) => [...dimensionsFrom(view, dataset, null, via)]);
    return [...new Map(all).values()];
  }
  const [first = new Map<string, ListedDimension>(), ...others] = [
    ...new Set(measures.map(({ dataset }) => dataset)),
  ].map((dataset) => dimensionsFrom(view, dataset, measures, via));
  const shared = [...first.values()].flatMap((dimension) => {
    const alike = others.map((other) => other.get(dimension.name));
    if (alike.includes(undefined)) return [];
    const ways = [...new Set([dimension, ...alike].flatMap((each) => each?.via ?? []))];
    return ways.length > 0 ? { ...dimension, via: ways } : dimension;
  });
  if (!measures.every(({ time }) => time && view.visibility.seesDimension(time))) return shared;
  const grains = grainsFrom(view, coarsest(measures.map(({ time }) => time?.dimension.grain ?? null)));
  return [{ name: METRIC_TIME, type: 'time', description: "Each metric's own time.", grains }, ...shared];
}

/** With no `measures`, only the dataset's own. */
function dimensionsFrom(
  view: View,
  from: Dataset,
  measures: readonly Measure[] | null,
  via: readonly string[],
): Map<string, ListedDimension> {
  const found = new Map<string, ListedDimension>();
  if (!view.visibility.seesDataset(from)) return found;
  const mayRepeat =
    from.key.length > 0 ||
    measures?.every(({ dataset, aggregate }) => dataset !== from || ignoresRepeats(aggregate));
  const isUsable = (joins: readonly Join[]): boolean => mayRepeat || !joins.some(isToMany);
  const known = new Map<Dataset, { readonly isUsable: boolean; readonly via: readonly string[] | null }>();
  const waysTo = (to: Dataset): ReturnType<typeof known.get> => {
    if (!known.has(to)) {
      const routes = view.paths.between(from, to, via);
      const named = routes[1] ? routes.slice(0, MOST_WAYS).map((route) => route.via().join(', ')) : null;
      known.set(to, { isUsable: routes.some(({ joins }) => isUsable(joins)), via: named });
    }
    return known.get(to);
  };
  for (const named of view.model.dimensionsOf(from)) {
    const { name, dimension, path } = named;
    if ((!measures && dimension.dataset !== from) || found.has(name) || !view.visibility.seesDimension(named))
      continue;
    const ways = path || dimension.values || dimension.dataset === from ? null : waysTo(dimension.dataset);
    if (ways ? !ways.isUsable : !isUsable(path ?? [])) continue;
    found.set(name, {
      name,
      type: dimension.kind,
      description: [dimension.description, dimension.values && `One of: ${listed(dimension.values)}.`]
        .filter(Boolean)
        .join(' '),
      ...(dimension.kind === 'time' && { grains: grainsFrom(view, dimension.grain) }),
      ...(ways?.via && { via: ways.via }),
    });
  }
  return found;
}

function grainsFrom(view: View, finest: Grain | null): string[] {
  const fits = (grain: Grain): boolean => !isFiner(grain, finest ?? 'second');
  const spines = readableSpines(view).filter(({ spine }) => fits(spine.grain));
  return [
    ...GRAINS.filter(fits),
    ...spines.flatMap(({ spine }) => spine.customGrains.map(({ name }) => name)),
  ];
}

/** Those that have every word in their name, then those that need their description for it. */
export function searched(dimensions: readonly ListedDimension[], search: string): ListedDimension[] {
  const words = foldName(search.slice(0, 200)).match(/[\p{L}\p{N}]+/gu) ?? [];
  const stems = words.map((word) => (word.length > 3 ? word.replace(/(ies|es|s|y)$/, '') : word));
  const holds = (text: string): boolean => stems.every((stem) => foldName(text).includes(stem));
  const byName = dimensions.filter(({ name }) => holds(name));
  return [
    ...byName,
    ...dimensions.filter(({ name, description }) => !holds(name) && holds(`${name} ${description}`)),
  ];
}

export function noSuchDimension(
  view: View,
  { written, reason }: NoSuchDimension,
  metrics: readonly TypedMetric[],
  via: readonly string[],
): MetricRefusal {
  const names = sharedDimensions(view, metrics, via).map(({ name }) => name);
  const choices = closest(written, names, () => true);
  const cause = reason ? `${written} cannot be used here. ${reason}` : `Unknown dimension: ${written}.`;
  const hint =
    !reason && view.find(written) ? ' It is a metric: where filters the rows before they are added up.' : '';
  const whose =
    metrics.length > 1 ? 'These metrics share' : metrics.length === 1 ? 'This metric has' : 'There are';
  const remedy =
    names.length > 0 ? `The nearest: ${listed(choices)}. ${whose}: ${listed(names)}.` : `${whose} none.`;
  return new MetricRefusal(
    reason ? 'unreachable-dimension' : 'unknown-dimension',
    `${cause}${hint} ${remedy}`,
    choices,
  );
}
