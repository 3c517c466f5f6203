import type { CatalogColumn } from '../catalog.js';
import { NONE } from '../syntax/build.js';
import { SQL_LIMITS } from '../syntax/limits.js';
import type { Identifier } from '../syntax/tree.js';
import type { Block, Output, Relation, Source } from './bound-query.js';

export const NO_KEYS: ReadonlySet<string> = new Set();

export const newRelation = (block: Block | null): Relation => ({
  outputs: [],
  gaps: [],
  hidden: [],
  block,
  stopsFilters: false,
  gapDepth: 0,
  readers: 0,
  index: null,
});

/** Appends columns of which nothing is known. */
export function addGap(relation: Relation): Relation {
  relation.gaps.push({ at: relation.outputs.length, source: null, except: NO_KEYS });
  return relation;
}

/** Appends the unknown columns of a source. Past a depth they are not followed, so that look-ups stay shallow. */
export function addGapShowing(relation: Relation, source: Source, except: ReadonlySet<string>): void {
  const depth = source.relation.gapDepth + 1;
  const followed = depth <= SQL_LIMITS.height;
  if (followed) relation.gapDepth = Math.max(relation.gapDepth, depth);
  relation.gaps.push({ at: relation.outputs.length, source: followed ? source : null, except });
}

export const openRelation = (): Relation => addGap(newRelation(null));

export function addOutput(
  relation: Relation,
  name: string | null,
  key: string | null,
  stored: CatalogColumn | null = null,
  hidden = false,
): Output {
  const output: Output = {
    name,
    key,
    relation,
    stored,
    slots: NONE,
    arms: NONE,
    expressions: NONE,
    type: stored ? stored.type : null,
    loopsBackTo: null,
  };
  (hidden ? relation.hidden : relation.outputs).push(output);
  return output;
}

/** How many of the first outputs are surely at their position. */
export const placedCount = (relation: Relation): number => relation.gaps[0]?.at ?? relation.outputs.length;

/**
 * Gives the first columns new names. Past a gap, nothing is known of which column has which name.
 * Where the engine ignores spare names, `width` is how many columns there surely are.
 */
export function renameOutputs(relation: Relation, names: readonly Identifier[], width = names.length): void {
  if (names.length === 0) return;
  const lost = names.length > placedCount(relation) && relation.gaps.length > 0;
  if (lost) relation.outputs = relation.outputs.slice(0, placedCount(relation));
  for (const [position, { name, key }] of names.slice(0, width).entries())
    Object.assign(relation.outputs[position] ?? addOutput(relation, name, key), { name, key });
  if (lost) {
    relation.gaps = [];
    addGap(relation);
  }
  relation.index = null;
}

/** Each name's first column. */
export function indexOf(relation: Relation): Map<string, Output> {
  if (relation.index) return relation.index;
  const index = new Map<string, Output>();
  for (const output of relation.outputs)
    if (output.key !== null && !index.has(output.key)) index.set(output.key, output);
  for (const output of relation.hidden)
    if (output.key !== null && !index.has(output.key)) index.set(output.key, output);
  relation.index = index;
  return index;
}

/** Turns rows into as many columns as the first has. */
export function columnsOf<Cell>(rows: readonly (readonly Cell[])[]): Cell[][] {
  const columns = (rows[0] ?? []).map((): Cell[] => []);
  for (const row of rows) for (const [position, cell] of row.entries()) columns[position]?.push(cell);
  return columns;
}
