import { uniqueBy } from '../../common/collections.js';
import type { Definitions, MetricDefinition } from '../definitions.js';

/**
 * The definitions of several projects, as plain JSON. Of two parts with one name the first counts, and a project
 * that gives a dataset's name to other rows has its metrics refused, since they would read the first's.
 */
export function mergeDefinitions(projects: readonly Definitions[]): Definitions | null {
  const [first] = projects;
  if (!first) return null;
  const known = new Map<string, string>();
  const agreeing = projects.map((project): Definitions => {
    const parts = [
      ...project.datasets.map((each) => [`the dataset "${each.name}"`, JSON.stringify(each)] as const),
      ...project.metrics.map((each) => [`the metric "${each.name}"`, JSON.stringify(each)] as const),
    ];
    const [clash] = parts.find(([name, text]) => (known.get(name) ?? text) !== text) ?? [];
    const refused = ({ name }: MetricDefinition): MetricDefinition => ({
      kind: 'unsupported',
      name,
      reason: `two projects of the source define ${clash} differently. Name one of them as the source`,
    });
    if (clash)
      return {
        ...project,
        datasets: [],
        joins: [],
        views: [],
        time_spines: [],
        metrics: project.metrics.map(refused),
      };
    for (const [name, text] of parts.toReversed()) known.set(name, text);
    return project;
  });
  const all = <Item>(list: (project: Definitions) => Item[], keyOf: (item: Item) => string): Item[] =>
    uniqueBy(agreeing.flatMap(list), keyOf);
  const merged: Definitions = {
    naming: first.naming,
    datasets: all(
      ({ datasets }) => datasets,
      ({ name }) => name,
    ),
    joins: all(({ joins }) => joins, JSON.stringify),
    metrics: all(
      ({ metrics }) => metrics,
      ({ name }) => name,
    ),
    views: all(
      ({ views }) => views,
      ({ name }) => name,
    ),
    time_spines: all(
      ({ time_spines }) => time_spines,
      ({ grain }) => grain,
    ),
  };
  return JSON.parse(JSON.stringify(merged));
}
