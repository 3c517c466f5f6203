// Sources, and the columns that they answer to.
import { SqlSyntaxError } from '../syntax/syntax-error.js';
import type { Identifier } from '../syntax/tree.js';
import { addQueryOutput, type Binder, spend } from './binder.js';
import type { Block, Output, Relation, Slot, Source } from './bound-query.js';
import { UNKNOWN_TYPE } from './column-types.js';
import { indexOf, NO_KEYS } from './relation.js';

/** Several checks compare each source of a FROM clause with every other. */
const MOST_SOURCES = 1000;

export function addSource(block: Block, name: Identifier | null, relation: Relation): Source {
  if (block.sources.length >= MOST_SOURCES)
    throw new SqlSyntaxError(
      'query-too-large',
      `One FROM clause has more than ${MOST_SOURCES} tables and joins with USING. Move some into a CTE.`,
      block.select.start,
    );
  const source: Source = {
    kind: 'source',
    block,
    position: block.sources.length,
    name,
    relation,
    slots: new Map(),
    scan: null,
    renames: null,
    filtersOnly: false,
    optional: false,
    sealedAt: Number.POSITIVE_INFINITY,
  };
  block.sources.push(source);
  relation.readers++;
  return source;
}

export function slotFor(source: Source, output: Output, certain = true): Slot {
  let slot = source.slots.get(output);
  if (!slot) {
    slot = {
      source,
      name: output.name,
      key: output.key,
      output,
      type: output.type,
      certain,
      readAt: -1,
      readByName: false,
      uses: 0,
    };
    source.slots.set(output, slot);
  }
  return slot;
}

/** Forgets the names that the engine replaces when a query's result becomes a source. */
export function forgetRepeatedNames(binder: Binder, relation: Relation): void {
  if (!binder.spec.columns.firstNameWins) return;
  const index = indexOf(relation);
  if (index.size === relation.outputs.length) return;
  for (const output of relation.outputs)
    if (output.key !== null && index.get(output.key) !== output) output.key = output.name = null;
}

/** The engine could have given this name to a column that has none here: `x_1`, `sum(x)`, `null`. */
export const couldBeMadeUp = (key: string): boolean =>
  /[^a-z0-9_]|^\d|_\d+$|^(null|true|false|column\d+)$/i.test(key);

/** The column that `key` names, or may name where the source has unknown columns. */
export function findSlot(binder: Binder, source: Source, key: string): Slot | null {
  const { relation } = source;
  const index = indexOf(relation);
  const named = index.get(key);
  if (relation.gaps.length > 0) return findAmongGaps(binder, source, key, named);
  if (source.scan || index.size >= relation.outputs.length) return named ? slotFor(source, named) : null;
  if (!couldBeMadeUp(key) && (named || !binder.spec.columns.madeUpNamesCanBePlain))
    return named ? slotFor(source, named) : null;
  spend(binder, relation.outputs.length);
  const first = relation.outputs.find((output) => output.key === null || output === named);
  if (named && (first === named || !binder.spec.columns.firstNameWins)) return slotFor(source, named);
  return first ? untracedSlot(binder, source, key, named !== undefined) : null;
}

function findAmongGaps(binder: Binder, source: Source, key: string, named: Output | undefined): Slot | null {
  const { relation } = source;
  const known = source.slots.get(key) ?? (named && source.slots.get(named));
  if (known && known.output !== named) return known;
  spend(binder, relation.gaps.length + (named ? relation.outputs.length : 0));
  const position = named ? relation.outputs.indexOf(named) : Number.POSITIVE_INFINITY;
  // A hidden output was found through a gap before.
  if (named && position === -1) return slotFor(source, named, named.slots[0]?.certain);
  for (const gap of relation.gaps) {
    if (named && (gap.at > position || !binder.spec.columns.firstNameWins)) break;
    if (gap.except.has(key)) continue;
    if (!gap.source) return untracedSlot(binder, source, key, named !== undefined);
    const shown = findSlot(binder, gap.source, key);
    if (!shown) continue;
    if (named && !shown.certain) return untracedSlot(binder, source, key, true);
    const output = addQueryOutput(binder, relation, shown.name, key, true);
    output.slots = [shown];
    output.type = shown.type;
    indexOf(relation).set(key, output);
    return slotFor(source, output, shown.certain);
  }
  return named ? slotFor(source, named) : null;
}

function untracedSlot(binder: Binder, source: Source, key: string, exists: boolean): Slot {
  let slot = source.slots.get(key);
  if (!slot) {
    const table = source.scan?.table;
    const certain = table ? binder.presumed(table).includes(key) : exists;
    const type = source.scan ? UNKNOWN_TYPE : null;
    slot = { source, name: key, key, output: null, type, certain, readAt: -1, readByName: false, uses: 0 };
    source.slots.set(key, slot);
  }
  return slot;
}

/** Notes that the query reads a column. `uses` is 0 where it only shows it. */
export function readSlot(slot: Slot, start: number, uses: 0 | 1): void {
  slot.uses += uses;
  if (slot.readAt !== -1) return;
  slot.readAt = start;
  const { renames } = slot.source;
  if (!renames) return;
  const shown = slot.output?.slots ?? [];
  for (const inner of shown) readSlot(inner, start, 0);
  if (shown.length === 0 || (!slot.certain && couldBeMadeUp(slot.key ?? '')))
    for (const inner of renames) readWhole(inner, start);
  else if (!slot.certain && slot.key !== null) for (const inner of renames) noteMiss(inner, slot.key, start);
}

/** Notes that the query would read this column, if the table had it. */
export function noteMiss(source: Source, key: string, start: number): void {
  source.scan?.missed.push({ key, start });
  if (source.renames) for (const inner of source.renames) noteMiss(inner, key, start);
}

/** Notes that the query reads every column of a source, in a way that cannot be listed. */
export function readWhole(source: Source, start: number, except = NO_KEYS): void {
  const reads = source.scan?.wideReads;
  if (reads && reads.at(-1)?.except !== NO_KEYS) reads.push({ start, except });
  if (source.renames) for (const inner of source.renames) readWhole(inner, start);
}

/** Notes that the query computes on a whole row, which can choose the value of any of its columns. */
export function computeOnRow(binder: Binder, source: Source, start: number): void {
  readWhole(source, start);
  spend(binder, source.relation.outputs.length);
  for (const output of source.relation.outputs) slotFor(source, output).uses++;
}

export function computeOnOutput(output: Output): void {
  for (const slot of output.slots) slot.uses++;
}
