import type { JsonObject } from '../../common/json.js';
import type { Draft } from '../importing/draft.js';
import { byName, itemsOf, mapOf, mapsOf, textOf, textsOf } from '../importing/loose.js';
import type { Cubes } from './cubes.js';

/** A view defines no measure, it renames those of cubes. From `cube.measure` to its names in views. */
export function viewNames(views: readonly JsonObject[], cubes: Cubes, draft: Draft): Map<string, string[]> {
  const names = new Map<string, string[]>();
  const named = byName(views);
  for (const [view, definition] of named) {
    const lineage = new Set([definition]);
    for (const each of lineage) lineage.add(named.get(textOf(each.extends)) ?? each);
    for (const entry of [...lineage].flatMap((each) => mapsOf(each.cubes))) {
      const cube = cubes.get(textOf(entry.join_path).split('.').at(-1) ?? '');
      if (!cube) {
        draft.warnings.push(
          `The view "${view}" includes "${textOf(entry.join_path)}", which is no cube that was read.`,
        );
        continue;
      }
      const prefix = entry.prefix ? `${textOf(entry.alias) || cube.name}_` : '';
      const excluded = textsOf(entry.excludes);
      for (const included of itemsOf(entry.includes).flatMap((each) =>
        each === '*' ? [...cube.measures.keys()] : [each],
      )) {
        const member = textOf(mapOf(included).name ?? included);
        if (!cube.measures.has(member) || excluded.includes(member)) continue;
        const key = `${cube.name}.${member}`;
        names.set(key, [
          ...(names.get(key) ?? []),
          `${view}.${prefix}${textOf(mapOf(included).alias) || member}`,
        ]);
      }
    }
  }
  if (named.size > 0)
    draft.warnings.push(
      `Views are not tables, so only their names for measures were kept, as aliases: ${[...named.keys()].join(', ')}.`,
    );
  return names;
}
