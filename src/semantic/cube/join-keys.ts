import type { JsonObject } from '../../common/json.js';
import { Untranslatable } from '../importing/formula.js';
import { textOf } from '../importing/loose.js';
import { plainColumn, splitTopLevel, tidy, topLevel, withoutBrackets } from '../sql-text.js';
import { type Cube, type Cubes, resolveReference } from './cubes.js';
import { TEMPLATED } from './read-cube-file.js';

export interface JoinKeys {
  readonly target: Cube;
  /** Each is a column of the declaring cube, and the target's column that it equals. */
  readonly pairs: readonly (readonly [string, string])[];
  /** The conditions that are not such an equality. */
  readonly others: readonly string[];
}

export function joinKeys(join: JsonObject, cube: Cube, cubes: Cubes): JoinKeys {
  const target = cubes.get(textOf(join.name));
  if (!target) throw new Untranslatable('there is no such cube');
  const sql = withoutBrackets(tidy(textOf(join.sql)));
  const pairs: [string, string][] = [];
  const others: string[] = [];
  const conditions = /\bor\b/i.test(topLevel(sql)) ? [] : splitTopLevel(sql, /\band\b/gi);
  for (const condition of conditions) {
    const sides = splitTopLevel(withoutBrackets(condition), /=/g).map((side) => sideOf(side, cube, cubes));
    // In a join of a cube to itself, {CUBE} is the near side and the cube's name is the far one.
    const near = sides.find((side) => side?.isThis) ?? sides.find((side) => side?.cube === cube);
    const far = sides.find((side) => side !== near && side?.cube === target);
    if (sides.length === 2 && near && far) pairs.push([near.column, far.column]);
    else others.push(condition);
  }
  if (pairs.length === 0) throw new Untranslatable(`its condition, ${sql}, is not an equality of columns`);
  return { target, pairs, others };
}

function sideOf(
  sql: string,
  from: Cube,
  cubes: Cubes,
): { cube: Cube; column: string; isThis: boolean } | null {
  // Cube names each table after its cube, so `users.id` works as well as `{users}.id`.
  const side = withoutBrackets(sql).replace(/^"?(\w+)"?(?=\.)/, (whole, name: string) =>
    cubes.has(name) ? `{${name}}` : whole,
  );
  const [, reference, raw] = /^\$?\{([^{}]*)\}(?:\.(.+))?$/.exec(side) ?? [];
  if (reference === undefined) return null;
  const { cube, member } = resolveReference(reference, from, cubes, raw !== undefined);
  const written = raw ?? textOf(cube.dimensions.get(member ?? '')?.sql);
  const column = plainColumn(written.replace(/^\$?\{\w+\}\./, ''));
  return column && !column.includes(TEMPLATED)
    ? { cube, column, isThis: /^\s*(?:CUBE|TABLE)\b/.test(reference) }
    : null;
}
