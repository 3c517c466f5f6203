import { foldName } from '../../semantic/names.js';
import type { Dataset, FoundDimension, Join } from '../../semantic/typed/dataset.js';
import { invalid, MetricRefusal } from '../refusal.js';
import { namesOfDataset, type Route } from './paths.js';
import type { View } from './view.js';

/** A dimension, and the joins that lead to it. */
export interface Reached extends FoundDimension {
  readonly path: readonly Join[];
}

/** A name that leads nowhere. The request's metrics decide what to offer in its place. */
export class NoSuchDimension extends Error {
  constructor(
    readonly written: string,
    /** Why it is out of reach, if it exists. */
    readonly reason: string | null,
  ) {
    super(written);
  }
}

export const isSameReach = (a: Reached, b: Reached): boolean =>
  a.dimension === b.dimension &&
  a.path.length === b.path.length &&
  a.path.every((join, at) => join === b.path[at]);

export function writePath(path: readonly Join[]): string {
  const steps = path.map(({ from, to, label }) =>
    from.joins.filter((join) => join.to === to).length > 1 ? `${to.name} (${label})` : to.name,
  );
  return [path[0]?.from.name, ...steps].join(' → ');
}

/** Finds the way to the dimensions of one request. */
export class Names {
  readonly notes = new Set<string>();
  readonly #met = new Set<string>();

  constructor(
    private readonly view: View,
    private readonly via: readonly string[],
  ) {}

  dimension(name: string, from: Dataset): Reached {
    const { model, visibility } = this.view;
    const seen = (found: FoundDimension): boolean => visibility.seesDimension(found);
    const [only, ...rivals] = this.#chosen(model.findDimension(name, from).filter(seen));
    if (!only) {
      const exists = model.findDimension(name, null).some(seen);
      throw new NoSuchDimension(name, exists ? `No join leads to it from ${from.name}.` : null);
    }
    if (rivals.length === 0) return this.reach(only, from, name);
    const choices = [only, ...rivals].map((found) => found.fullName ?? found.dimension.dataset.name);
    const ways = [only, ...rivals].map(
      ({ dimension, path }, at) =>
        `${choices[at]} (${path?.length ? writePath(path) : dimension.dataset.name})`,
    );
    const message = `${name} has several meanings for ${from.name}: ${ways.join(', ')}. Give its whole name, or name a table of its path in via.`;
    throw new MetricRefusal('ambiguous-dimension', message, choices);
  }

  reach(found: FoundDimension, from: Dataset, name = found.dimension.name): Reached {
    if (found.dimension.values) return { ...found, path: [] };
    return { ...found, path: found.path ?? this.path(from, found.dimension.dataset, name) };
  }

  /** `name` is what is sought there. */
  path(from: Dataset, to: Dataset, name: string): readonly Join[] {
    if (from === to) return [];
    const routes = this.view.paths.between(from, to, this.via);
    const [route, rival] = routes;
    if (!route) throw new NoSuchDimension(name, `No join leads to it from ${from.name}.`);
    if (rival) throw ambiguous(name, routes);
    for (const entry of route.met) this.#met.add(entry);
    this.notes.add(`${to.name} is reached by ${writePath(route.joins)}.`);
    return route.joins;
  }

  /** A `via` that chose nothing may be a slip for one that would have changed the answer. */
  refuseUnknownVia(): void {
    const { model, visibility } = this.view;
    for (const entry of this.via) {
      if (this.#met.has(entry)) continue;
      const isNamed = (names: readonly string[]): boolean =>
        names.some((each) => foldName(each) === foldName(entry));
      const isKnown = model.datasets.some(
        (dataset) =>
          (isNamed(namesOfDataset(dataset)) && visibility.seesDataset(dataset)) ||
          dataset.joins.some((join) => isNamed([join.label]) && visibility.seesJoin(join)),
      );
      const taken = [...this.notes].join(' ');
      if (!isKnown || taken)
        throw invalid(`via names ${entry}, which is on no join path of this request. ${taken}`.trim());
    }
  }

  #chosen(meanings: readonly FoundDimension[]): readonly FoundDimension[] {
    if (this.via.length === 0) return meanings;
    const metBy = ({ dimension, path }: FoundDimension): string[] => {
      const names = [dimension.dataset, ...(path ?? []).map(({ to }) => to)]
        .flatMap(namesOfDataset)
        .map(foldName);
      return this.via.filter((entry) => names.includes(foldName(entry)));
    };
    const most = Math.max(...meanings.map((found) => metBy(found).length));
    const chosen = meanings.filter((found) => metBy(found).length === most);
    for (const found of chosen) if (found.path) for (const entry of metBy(found)) this.#met.add(entry);
    return chosen;
  }
}

function ambiguous(name: string, routes: readonly Route[]): MetricRefusal {
  const named = routes.slice(0, 8).map((route) => ({ path: writePath(route.joins), via: route.via() }));
  const ways = named.map(({ path, via }) => `${path} (via: ${JSON.stringify(via)})`).join('; ');
  return new MetricRefusal(
    'ambiguous-path',
    `Several join paths lead to ${name}, and can give different numbers: ${ways}. Choose one with via.`,
    named.map(({ via }) => via.join(', ')),
  );
}
