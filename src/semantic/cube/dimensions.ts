import type { JsonObject } from '../../common/json.js';
import type { DatasetDefinition, DimensionDefinition } from '../definitions.js';
import { mapsOf, textOf, textsOf } from '../importing/loose.js';
import { writeHole } from '../sql/holes.js';
import { ModelError } from '../typed/model-error.js';
import { isGrain } from '../typed/time.js';
import type { Cube, Cubes } from './cubes.js';
import { keywordOf } from './read-cube-file.js';
import { References } from './references.js';

/** What `metric_time` stands for: the cube's time dimension, if it has one only. */
export function timeOf({ dimensions }: Cube): string | undefined {
  const times = [...dimensions].filter(([, { type }]) => keywordOf(type) === 'time');
  return times.length === 1 ? times[0]?.[0] : undefined;
}

export function datasetOf(cube: Cube, cubes: Cubes): DatasetDefinition {
  const members = [...cube.dimensions];
  return {
    name: cube.name,
    ...cube.rows,
    key: members
      .filter(([, { primary_key }]) => primary_key === true)
      .map(([name]) => writeHole('Dimension', `${cube.name}.${name}`)),
    dimensions: members.map(([name, member]): DimensionDefinition => {
      const described = {
        name,
        description: textOf(member.description) || undefined,
        kind: keywordOf(member.type) === 'time' ? ('time' as const) : ('categorical' as const),
      };
      if (keywordOf(member.type) === 'switch')
        return { ...described, sql: name, values: textsOf(member.values) };
      try {
        return { ...described, sql: sqlOf(member, cube, cubes) };
      } catch (error) {
        if (!(error instanceof ModelError)) throw error;
        return { ...described, sql: '', unsupported: error.message };
      }
    }),
  };
}

function sqlOf(dimension: JsonObject, cube: Cube, cubes: Cubes): string {
  const name = textOf(dimension.name);
  // Cube counts 0 for a row that nothing refers to.
  const references = new References(cube, cubes, (hole, { measure }) =>
    keywordOf(measure.type).startsWith('count') ? `COALESCE(${hole}, 0)` : hole,
  );
  const sql = references.member(dimension);
  if (sql === '') throw new ModelError(`"${name}" has no single SQL expression`);
  if (references.measures.length > 0 && !dimension.sub_query)
    throw new ModelError(`"${name}" uses a measure, and is no sub_query`);
  const option = ['propagate_filters_to_sub_query', 'multi_stage', 'add_group_by'].find(
    (key) => dimension[key],
  );
  if (option) throw new ModelError(`the ${option} of "${name}" cannot be compiled`);
  const redefined = mapsOf(dimension.granularities).find((each) => isGrain(textOf(each.name)));
  if (redefined)
    throw new ModelError(`"${name}" has its own meaning for the grain ${textOf(redefined.name)}`);
  return sql;
}
