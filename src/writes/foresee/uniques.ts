// A duplicate of a unique key: of a stored row, or of another row of the set.
import { groupBy } from '../../common/collections.js';
import { type CatalogColumn, fullName } from '../../sql/catalog.js';
import { isKnown, type Shape, withInputs } from '../looking/would-be.js';
import { arrivals, clashes, equalities, type Probe, termsOf } from './comparing.js';
import { asStored, type ChangedRow } from './plan.js';
import { columnsIn, type UniqueRule } from './rules/table-rules.js';
import {
  blame,
  type Finding,
  inWords,
  knowsValues,
  NOTHING_FOUND,
  type Scene,
  subjects,
  type Verdict,
} from './scene.js';

/** No index serves a comparison in which NULL equals NULL. */
const MOST_COMPARED_WITH_NULLS = 20;

interface Clash {
  readonly row: ChangedRow;
  readonly cause: string;
  readonly isVisible: boolean;
}

function probeOf(scene: Scene, rule: UniqueRule, rows: readonly ChangedRow[], terms = rule.terms): Probe {
  const { table } = scene;
  return {
    shape: scene.shapeOf(table) as Shape,
    columns: withInputs(table, columnsIn(table, ...terms, rule.where)),
    rows,
    terms: terms.length > 0 ? terms : ['0'],
    where: rule.where,
    keepsNulls: rule.nullsAreEqual,
  };
}

async function withStored(
  scene: Scene,
  rule: UniqueRule,
  own: readonly ChangedRow[],
  changed: readonly ChangedRow[],
): Promise<Clash[]> {
  const { table } = scene;
  const { columns } = probeOf(scene, rule, []);
  const rows = own.filter((row) => isKnown(row, columns));
  if (rows.length === 0) return [];
  const equals = rule.nullsAreEqual && rows.length <= MOST_COMPARED_WITH_NULLS ? 'IS NOT DISTINCT FROM' : '=';
  const matches = rule.terms.map((term, index) => `${term} ${equals} proposed.t${index}`).join(' AND ');
  const found = await clashes(
    scene,
    { table, where: rule.where, columns: columns.map(({ name }) => name), changed },
    (from) =>
      `SELECT n FROM (${termsOf(probeOf(scene, rule, rows))}) AS proposed WHERE EXISTS (SELECT 1 FROM ${from} AND ${matches})`,
  );
  return rows.flatMap((row, place) =>
    found.has(place) ? [{ row, cause: 'Another row already has', isVisible: found.get(place) === true }] : [],
  );
}

/** Rows that take a column from one earlier row are alike in it, whatever it turns out to be. */
const sharedValues = (row: ChangedRow, columns: readonly CatalogColumn[]): [string, string][] =>
  columns.flatMap(({ name }) => {
    const sameAs = row.set.get(name)?.sameAs;
    return sameAs === undefined ? [] : [[name, sameAs]];
  });

async function withinSet(
  scene: Scene,
  rule: UniqueRule,
  own: ReadonlySet<ChangedRow>,
  group: readonly ChangedRow[],
): Promise<Clash[]> {
  const { table, place: step } = scene;
  const all = probeOf(scene, rule, []).columns;
  const shared = sharedValues(group[0] as ChangedRow, all).map(([name]) => name);
  const terms = rule.terms.filter((term) => columnsIn(table, term).some((name) => !shared.includes(name)));
  const { columns } = probeOf(scene, rule, [], terms);
  const rows = group.filter((row) => isKnown(row, columns));
  if (rows.length < 2 || !rows.some((row) => own.has(row))) return [];
  const isSwappable = rule.judged === 'row' && scene.step.operation === 'update' && shared.length === 0;
  const before = scene.rowsOf(table, 'before');
  const movers = isSwappable
    ? rows.filter((row) => own.has(row) && isKnown(before.get(row.id) ?? asStored(row), columns))
    : [];
  const formers = movers.map((row) => before.get(row.id) ?? asStored(row));
  const [now = [], then = []] =
    (await equalities(
      scene,
      [rows, formers].map((each) => probeOf(scene, rule, each, terms)),
    )) ?? [];

  const found: Clash[] = [];
  const first = new Map<string, ChangedRow>();
  // Rows of other steps come first, so that the blame falls on this one.
  const places = [...rows.keys()].sort(
    (a, b) => Number(own.has(rows[a] as ChangedRow)) - Number(own.has(rows[b] as ChangedRow)),
  );
  for (const place of places) {
    const [row, value] = [rows[place] as ChangedRow, now[place]];
    if (value === undefined) continue;
    const twin = first.get(value);
    if (!twin) first.set(value, row);
    else if (own.has(row)) {
      const isHere = own.has(twin) && [...twin.set.values()].some((each) => each.step === step);
      const cause = isHere ? `Row ${blame(scene, twin, all).row} also has` : 'A row of another step also has';
      found.push({ row, cause, isVisible: knowsValues(scene, row, all) && knowsValues(scene, twin, all) });
    }
  }
  const wanted = new Map(rows.map((row, place) => [row, now[place]]));
  const holders = new Map(movers.map((row, place) => [then[place], row]));
  holders.delete(undefined);
  for (const row of inRings(movers, (each) => holders.get(wanted.get(each))))
    found.push({
      row,
      cause: 'Rows cannot exchange values in one step, and another still has',
      isVisible: knowsValues(scene, asStored(row), all),
    });
  return found;
}

/** The rows that each wait for the next to give up its value. In no order can they be changed. */
function inRings(
  rows: readonly ChangedRow[],
  next: (row: ChangedRow) => ChangedRow | undefined,
): ChangedRow[] {
  const seen = new Set<ChangedRow>();
  return rows.flatMap((start) => {
    const path: ChangedRow[] = [];
    let row: ChangedRow | undefined = start;
    for (; row && !seen.has(row); row = next(row)) {
      seen.add(row);
      path.push(row);
    }
    const ring = row && path.includes(row) ? path.slice(path.indexOf(row)) : [];
    return ring.length > 1 ? ring : [];
  });
}

export async function judgeUnique(scene: Scene, rule: UniqueRule): Promise<Verdict> {
  const { table } = scene;
  const atCommit = rule.judged === 'commit';
  const { columns } = probeOf(scene, rule, []);
  const own = subjects(scene, columns, atCommit);
  if (own.length === 0) return NOTHING_FOUND;
  const changed = [...scene.rowsOf(table, atCommit ? 'commit' : 'after').values()];
  const found = await withStored(scene, rule, own, changed);
  for (const group of groupBy(arrivals(changed, columns), (row) =>
    String(sharedValues(row, columns)),
  ).values())
    found.push(...(await withinSet(scene, rule, new Set(own), group)));
  const keyed = columnsIn(table, ...rule.terms);
  return {
    findings: found.map(
      ({ row, cause, isVisible }): Finding => ({
        ...blame(scene, row, columns),
        code: 'duplicate-key',
        message: `${cause} this ${inWords(keyed)}, which must be unique in ${fullName(table)}.`,
        isSecret:
          !isVisible || !keyed.every((name) => row.set.has(name) || !scene.access.isBlocked(table, name)),
      }),
    ),
    grounds: { tables: [table], columns: columns.map(({ name }) => name), atCommit },
  };
}
