import { unique } from '../../common/collections.js';
import type { Dataset } from '../../semantic/typed/dataset.js';
import { MetricRefusal } from '../refusal.js';
import { Names, NoSuchDimension } from './names.js';
import { isToMany } from './paths.js';
import type { View } from './view.js';

interface Candidate {
  readonly dataset: Dataset;
  readonly repeats: boolean;
  readonly joins: number;
}

/** With no metric to start from: the dataset that reaches all the dimensions by the fewest joins. */
export function chooseRoot(view: View, wanted: readonly string[], via: readonly string[]): Dataset {
  const { model, visibility } = view;
  const owners = wanted.flatMap((name) => {
    const found = model.findDimension(name, null).filter((each) => visibility.seesDimension(each));
    if (found.length === 0) throw new NoSuchDimension(name, null);
    return found.map(({ dimension }) => dimension.dataset);
  });
  const failures: Error[] = [];
  const tried = (dataset: Dataset): Candidate[] => {
    try {
      const names = new Names(view, via);
      const joins = unique(wanted.flatMap((name) => names.dimension(name, dataset).path));
      return [{ dataset, repeats: joins.some(isToMany), joins: joins.length }];
    } catch (error) {
      if (!(error instanceof NoSuchDimension || error instanceof MetricRefusal)) throw error;
      failures.push(error);
      return [];
    }
  };
  const candidates = unique(owners).flatMap(tried);
  if (candidates.every(({ repeats }) => repeats)) {
    // Where the names spell out their own joins, they may start from a dataset that has none of the dimensions.
    const spellsAll = (dataset: Dataset): boolean =>
      visibility.seesDataset(dataset) &&
      wanted.every((name) => model.findDimension(name, dataset).some(({ path }) => path));
    candidates.push(...model.datasets.filter(spellsAll).flatMap(tried));
  }
  const [best] = candidates.toSorted((a, b) => Number(a.repeats) - Number(b.repeats) || a.joins - b.joins);
  if (best) return best.dataset;
  throw failures.find((error) => error instanceof MetricRefusal) ?? failures[0];
}
