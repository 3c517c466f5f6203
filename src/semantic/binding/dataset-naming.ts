// `table.column` and `cube.dimension`; after a join path, as in `orders.users.city`; or as a Cube view exposes it.
import type { ViewDefinition } from '../definitions.js';
import { foldName, splitLast } from '../names.js';
import type { Join } from '../typed/dataset.js';
import { reachedFrom } from './bind-joins.js';
import type { BoundDataset } from './bound-dataset.js';
import type { BoundModel } from './bound-model.js';
import type { Found, Naming } from './naming.js';

export function datasetNaming(model: BoundModel): Naming {
  const views = new Map(model.definitions.views.map((view) => [foldName(view.name), view]));

  /** The joins along a run of datasets. Null unless there is exactly one for each step. */
  function joinsAlong(names: readonly string[]): Join[] | null {
    const datasets = names.map((name) => model.datasetsNamed(name)[0]);
    const steps = datasets
      .slice(1)
      .map((to, index) => datasets[index]?.joins.filter((join) => join.to === to));
    return steps.every((joins) => joins?.length === 1) ? steps.flatMap((joins) => joins ?? []) : null;
  }

  /** From where `from` stands among `paths`: back to the fork, and on to the end of `target`. */
  function pathTo(
    target: readonly string[],
    from: BoundDataset | null,
    paths: readonly (readonly string[])[],
  ): Join[] | null {
    const own = [target, ...paths].find((path) => path[0] === target[0] && path.includes(from?.name ?? ''));
    if (!from || !own) return null;
    const start = own.slice(0, own.indexOf(from.name) + 1);
    const fork = start.findLastIndex((_, last) =>
      start.slice(0, last + 1).every((name, at) => name === target[at]),
    );
    return joinsAlong([...start.slice(fork).reverse(), ...target.slice(fork + 1)]);
  }

  function inView({ paths }: ViewDefinition, name: string, from: BoundDataset | null): Found[] {
    const all = paths.map(({ datasets }) => datasets);
    return paths.flatMap(({ datasets, dimensions }) =>
      dimensions.flatMap(([exposed, own]) => {
        const dimension =
          foldName(exposed) === foldName(name) && model.dataset(datasets.at(-1) ?? '').dimension(own);
        return dimension ? [{ dimension, path: pathTo(datasets, from, all) }] : [];
      }),
    );
  }

  function find(written: string, from: BoundDataset | null): Found[] {
    const [qualifier, name] = splitLast(written);
    const view = views.get(foldName(qualifier));
    const exposed = view ? inView(view, name, from) : [];
    if (exposed.length > 0) return exposed;
    const within = (datasets: readonly BoundDataset[], path: Join[] | null = null): Found[] =>
      datasets.flatMap((dataset) => {
        const dimension = dataset.dimension(name);
        return dimension ? [{ dimension, path: path ?? (dataset === from ? [] : null) }] : [];
      });
    if (qualifier === '') return within(from ? [from] : []);
    const named = model.datasetsNamed(qualifier, from?.definition.scope);
    if (named.length > 0) return within(from && named.includes(from) ? [from] : named);
    const steps = qualifier.split('.').map((step) => model.datasetsNamed(step)[0]?.name ?? '');
    if (steps.length < 2 || !joinsAlong(steps)) return [];
    const path = pathTo(steps, from, []);
    // A path that the rows are not on cannot be followed, and another might give other numbers.
    return path || !from ? within([model.dataset(steps.at(-1) ?? '')], path) : [];
  }

  function list(from: BoundDataset): ReturnType<Naming['list']> {
    const reached = reachedFrom(from, () => true);
    const own = [...reached].flatMap((dataset) =>
      dataset.dimensions.map((dimension) => ({
        name: `${dataset.name}.${dimension.name}`,
        dimension,
        path: dataset === from ? [] : null,
      })),
    );
    const exposed = [...views.values()]
      .filter(({ paths }) => paths.some(({ datasets }) => datasets.includes(from.name)))
      .flatMap((view) =>
        view.paths
          .flatMap(({ dimensions }) => dimensions)
          .flatMap(([name]) =>
            inView(view, name, from).map((found) => ({ ...found, name: `${view.name}.${name}` })),
          ),
      );
    return [...own, ...exposed.filter(({ dimension }) => reached.has(dimension.dataset))];
  }

  return { find, list };
}
