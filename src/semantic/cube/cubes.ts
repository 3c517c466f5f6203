import type { JsonObject } from '../../common/json.js';
import type { Draft } from '../importing/draft.js';
import { Untranslatable } from '../importing/formula.js';
import { byName, mapsOf, textOf } from '../importing/loose.js';
import { qualifierOf } from '../sql-text.js';
import { type CubeRows, rowsOf } from './cube-rows.js';

/** A cube, with all that it inherits. */
export interface Cube extends CubeRows {
  readonly name: string;
  /** Its own keys, without those of the cube that it extends. */
  readonly own: JsonObject;
  /** What its columns are qualified with. */
  readonly qualifier: string;
  readonly measures: ReadonlyMap<string, JsonObject>;
  /** Segments too, since SQL refers to both alike. */
  readonly dimensions: ReadonlyMap<string, JsonObject>;
  readonly joins: readonly JsonObject[];
}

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
  const resolved = new Map<string, Cube>();
  const resolve = (name: string, depth: number): Cube => {
    const known = resolved.get(name);
    if (known) return known;
    const own = written.get(name);
    if (!own) throw new Untranslatable(`it extends "${name}", which was not found`);
    if (depth > MAX_ANCESTORS) throw new Untranslatable('it extends itself');
    const parentName = textOf(own.extends).replace(/^\$?\{|\}$/g, '');
    const rows = rowsOf(own, (other) =>
      other !== name && written.has(other) ? resolve(other, depth + 1) : null,
    );
    const cube = inherit(own, rows, parentName ? resolve(parentName, depth + 1) : null);
    resolved.set(name, cube);
    return cube;
  };
  const cubes = [...written.keys()].flatMap(
    (name) => draft.attempt(`The cube "${name}"`, () => resolve(name, 0)) ?? [],
  );
  return new Map(cubes.map((cube) => [cube.name, cube]));
}

function inherit(own: JsonObject, rows: CubeRows | null, parent: Cube | null): Cube {
  const name = textOf(own.name);
  const { table = null, query = '', conditions = [] } = rows ?? parent ?? {};
  const joins = mapsOf(own.joins);
  const overridden = byName(joins);
  return {
    name,
    own,
    table,
    query,
    conditions,
    qualifier: qualifierOf(table ?? name),
    measures: new Map([...(parent?.measures ?? []), ...byName(mapsOf(own.measures))]),
    dimensions: new Map([
      ...(parent?.dimensions ?? []),
      ...byName([...mapsOf(own.dimensions), ...mapsOf(own.segments)]),
    ]),
    joins: [...(parent?.joins ?? []).filter((join) => !overridden.has(textOf(join.name))), ...joins],
  };
}

export interface Reference {
  readonly cube: Cube;
  /** Null for the cube itself, as in `{CUBE}.id`. */
  readonly member: string | null;
  /** The rest, as in `{created_at.month}`. */
  readonly grain: string | null;
}

/** `{name}` or `${name}`, outside strings. */
export const REFERENCES = /'(?:[^']|'')*'|\$?\{([^{}]*)\}(\.?)/g;

/** What `{CUBE}`, `{member}`, `{cube.member}` or `{path.to.cube.member}` means inside `from`. */
export function resolveReference(text: string, from: Cube, cubes: Cubes, beforeDot = false): Reference {
  const has = (cube: Cube, name = ''): boolean => cube.measures.has(name) || cube.dimensions.has(name);
  const parts = text.trim().split('.');
  let cube = from;
  for (let first = true; parts[0] !== undefined; first = false) {
    const isMember = has(cube, parts[0]) && parts.length === 1 && !beforeDot;
    const next = first && /^(?:CUBE|TABLE)$/.test(parts[0]) ? from : cubes.get(parts[0]);
    if (isMember || !next) break;
    cube = next;
    parts.shift();
  }
  const [member = null, grain = null] = parts;
  if (member !== null && (!has(cube, member) || parts.length > 2))
    throw new Untranslatable(`it refers to {${text}}, which is no cube or member that was read`);
  return { cube, member, grain };
}
