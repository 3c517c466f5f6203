// MetricFlow's names: the entities to join through, and then the dimension, as in `listing__user__home_state`.
import { groupBy } from '../../common/collections.js';
import { foldName } from '../names.js';
import type { BoundJoin } from './bind-joins.js';
import type { BoundDataset } from './bound-dataset.js';
import type { Found, Naming } from './naming.js';
import { withPartitionsOf } from './partitioned-join.js';

const MOST_LINKS = 4;
const LISTED_HOPS = 2;

interface Place {
  readonly dataset: BoundDataset;
  readonly path: readonly BoundJoin[];
}

const entitiesOf = ({ definition }: BoundDataset): readonly string[] => definition.entities ?? [];

/** The joins that MetricFlow takes: towards the datasets that an entity identifies. */
const hopsFrom = ({ dataset, path }: Place): Place[] =>
  dataset.joins
    .filter(({ to, label }) => entitiesOf(to).includes(label) && !path.some(({ from }) => from === to))
    .map((join) => ({ dataset: join.to, path: [...path, withPartitionsOf(path[0]?.from ?? dataset, join)] }));

function follow(start: Place, links: readonly string[], name: string): Found[] {
  let places = [start];
  for (const link of links)
    places = places.flatMap((place) => {
      const hops = hopsFrom(place).filter(({ path }) => path.at(-1)?.label === link);
      return entitiesOf(place.dataset).includes(link) ? [place, ...hops] : hops;
    });
  return places.flatMap(({ dataset, path }) => {
    const dimension = dataset.dimension(name);
    const needsNoLink = dimension?.kind === 'entity' || entitiesOf(dataset).length === 0;
    return dimension && (links.length > 0 || needsNoLink) ? [{ dimension, path }] : [];
  });
}

function nearest(found: readonly Found[]): Found[] {
  const fewest = Math.min(...found.map(({ path }) => path?.length ?? 0));
  return found.filter(({ path }) => path?.length === fewest);
}

export function entityNaming(datasets: readonly BoundDataset[]): Naming {
  const byDimension = groupBy(datasets, ({ dimensions }) => dimensions.map(({ name }) => foldName(name)));

  function find(written: string, from: BoundDataset | null): Found[] {
    const links = foldName(written).split('__');
    const name = links.pop() ?? '';
    if (links.length > MOST_LINKS) return [];
    if (!from) {
      const last = links.at(-1);
      return (byDimension.get(name) ?? [])
        .flatMap((dataset) => follow({ dataset, path: [] }, last ? [last] : [], name))
        .filter(({ path }) => path?.length === 0)
        .map(({ dimension }) => ({ dimension, path: null }));
    }
    const direct = follow({ dataset: from, path: [] }, links, name);
    if (direct.length > 0) return nearest(direct);
    const firstHops = links.length === 1 ? hopsFrom({ dataset: from, path: [] }) : [];
    const longer = firstHops.flatMap((hop) =>
      follow(hop, links, name).map((found) => ({
        ...found,
        fullName: [hop.path[0]?.label, ...links, name].join('__'),
      })),
    );
    if (longer.length > 0) return nearest(longer);
    // MetricFlow stops here. The rows that refer to these ones can group them too, if each is counted once.
    const children = from.joins.filter(({ type }) => type === 'one_to_many');
    return nearest(children.flatMap((join) => follow({ dataset: join.to, path: [join] }, links, name)));
  }

  function list(from: BoundDataset): ReturnType<Naming['list']> {
    const names = new Set<string>();
    const add = (links: readonly string[], { dimensions }: BoundDataset): void => {
      for (const { name } of dimensions)
        if (foldName(name) !== links.at(-1)) names.add([...links, foldName(name)].join('__'));
    };
    for (const links of [[], ...entitiesOf(from).map((entity) => [entity])]) add(links, from);
    let places: Place[] = [{ dataset: from, path: [] }];
    for (let hop = 0; hop < LISTED_HOPS; hop++) {
      places = places.flatMap(hopsFrom).filter(({ path }) => path[0]?.label !== path[1]?.label);
      for (const { dataset, path } of places)
        add(
          path.map(({ label }) => label),
          dataset,
        );
    }
    return [...names].flatMap((name) => {
      const [only, other] = find(name, from);
      return only && !other && only.path?.[0]?.type !== 'one_to_many' ? [{ ...only, name }] : [];
    });
  }

  return { find, list };
}
