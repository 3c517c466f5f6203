import type { JsonObject } from '../../common/json.js';
import type { ViewDefinition } from '../definitions.js';
import type { Draft } from '../importing/draft.js';
import { byName, itemsOf, mapOf, mapsOf, textOf, textsOf } from '../importing/loose.js';
import type { Cube, Cubes } from './cubes.js';

export interface Views {
  readonly definitions: ViewDefinition[];
  /** From a metric to its names in views. */
  readonly aliases: ReadonlyMap<string, string[]>;
}

/** A view renames the members of cubes, and fixes the paths between them. */
export function readViews(views: readonly JsonObject[], cubes: Cubes, draft: Draft): Views {
  const aliases = new Map<string, string[]>();
  const named = byName(views);
  const definitions = [...named].flatMap(([name, definition]): ViewDefinition[] => {
    const lineage = new Set([definition]);
    for (const each of lineage) lineage.add(named.get(textOf(each.extends)) ?? each);
    if ([...lineage].some(({ filters, default_filters }) => filters ?? default_filters)) {
      draft.warnings.push(`The view "${name}" was left out: its filters cannot be compiled.`);
      return [];
    }
    const paths = [...lineage]
      .flatMap((each) => mapsOf(each.cubes))
      .flatMap((entry) => {
        const datasets = textOf(entry.join_path).split('.');
        const cube = cubes.get(datasets.at(-1) ?? '');
        if (!cube) {
          draft.warnings.push(
            `The view "${name}" includes "${textOf(entry.join_path)}", which is no cube that was read.`,
          );
          return [];
        }
        const members = exposedBy(entry, cube);
        for (const [exposed, member] of members.filter(([, member]) => cube.measures.has(member))) {
          const metric = cube.metricName(member);
          aliases.set(metric, [...(aliases.get(metric) ?? []), `${name}.${exposed}`]);
        }
        return [{ datasets, dimensions: members.filter(([, member]) => cube.dimensions.has(member)) }];
      });
    return [{ name, paths }];
  });
  return { definitions, aliases };
}

/** Each member's name in the view, and its own. */
function exposedBy({ prefix, alias, includes, excludes }: JsonObject, cube: Cube): [string, string][] {
  const lead = prefix ? `${textOf(alias) || cube.name}_` : '';
  const excluded = textsOf(excludes);
  return itemsOf(includes)
    .flatMap((each) => (each === '*' ? [...cube.measures.keys(), ...cube.dimensions.keys()] : [each]))
    .flatMap((included): [string, string][] => {
      const member = textOf(mapOf(included).name ?? included);
      return excluded.includes(member) ? [] : [[lead + (textOf(mapOf(included).alias) || member), member]];
    });
}
