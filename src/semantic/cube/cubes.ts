import { groupBy } from '../../common/collections.js';
import type { JsonObject } from '../../common/json.js';
import type { Draft } from '../importing/draft.js';
import { byName, mapsOf, textOf } from '../importing/loose.js';
import { ModelError } from '../typed/model-error.js';
import { type CubeRows, rowsOf } from './cube-rows.js';

/** A cube, with all that it inherits. */
export interface Cube {
  readonly name: string;
  /** Its own keys, without those of the cube that it extends. */
  readonly own: JsonObject;
  readonly rows: CubeRows | null;
  readonly measures: ReadonlyMap<string, JsonObject>;
  /** Segments too, since SQL refers to both alike. */
  readonly dimensions: ReadonlyMap<string, JsonObject>;
  readonly joins: readonly JsonObject[];
  /** A name that several cubes use becomes `cube.measure`. */
  metricName(measure: string): string;
}

type Inherited = Omit<Cube, 'metricName'>;

export type Cubes = ReadonlyMap<string, Cube>;

const MAX_ANCESTORS = 50;

export function resolveCubes(definitions: readonly JsonObject[], draft: Draft): Cubes {
  const written = new Map<string, JsonObject>();
  for (const definition of definitions) {
    const name = textOf(definition.name);
    if (written.has(name))
      draft.warnings.push(`The cube "${name}" is defined again. The first definition counts.`);
    else written.set(name, definition);
  }
  const resolved = new Map<string, Inherited>();
  const resolve = (name: string, depth: number): Inherited => {
    const known = resolved.get(name);
    if (known) return known;
    const own = written.get(name);
    if (!own) throw new ModelError(`it extends "${name}", which was not found`);
    if (depth > MAX_ANCESTORS) throw new ModelError('it extends itself');
    const parentName = textOf(own.extends).replace(/^\$?\{|\}$/g, '');
    const rows = rowsOf(own, (other) =>
      other !== name && written.has(other) ? resolve(other, depth + 1).rows : null,
    );
    const cube = inherit(own, rows, parentName ? resolve(parentName, depth + 1) : null);
    resolved.set(name, cube);
    return cube;
  };
  const cubes = [...written.keys()].flatMap(
    (name) => draft.attempt(`The cube "${name}"`, () => resolve(name, 0)) ?? [],
  );
  const owners = groupBy(cubes, ({ measures }) => measures.keys());
  const named = (cube: Inherited): Cube => ({
    ...cube,
    metricName: (measure) => (owners.get(measure)?.length === 1 ? measure : `${cube.name}.${measure}`),
  });
  return new Map(cubes.map((cube) => [cube.name, named(cube)]));
}

function inherit(own: JsonObject, rows: CubeRows | null, parent: Inherited | null): Inherited {
  const name = textOf(own.name);
  const joins = mapsOf(own.joins);
  const overridden = byName(joins);
  return {
    name,
    own,
    rows: rows ?? parent?.rows ?? null,
    measures: new Map([...(parent?.measures ?? []), ...byName(mapsOf(own.measures))]),
    dimensions: new Map([
      ...(parent?.dimensions ?? []),
      ...byName([...mapsOf(own.dimensions), ...mapsOf(own.segments)]),
    ]),
    joins: [...(parent?.joins ?? []).filter((join) => !overridden.has(textOf(join.name))), ...joins],
  };
}
