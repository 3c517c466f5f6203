// A row that names one which is missing, and a row that goes while others still name it.
import { fullName, type TableName } from '../../sql/catalog.js';
import { quoteName } from '../../sql/print/quote.js';
import { mayRead } from '../declarations/bound-write.js';
import { isKnown, withInputs } from '../looking/would-be.js';
import {
  arrivals,
  clashes,
  equalities,
  isSecured,
  type Probe,
  placesIn,
  storedRows,
  termsOf,
} from './comparing.js';
import { asStored, type ChangedRow } from './plan.js';
import { columnsIn, type KeyRule } from './rules/table-rules.js';
import { blame, inWords, knowsValues, NOTHING_FOUND, type Scene, subjects, type Verdict } from './scene.js';

type Side = Probe & { readonly rows: readonly ChangedRow[] };

const changedIn = (scene: Scene, table: TableName, { isDeferred }: KeyRule): ChangedRow[] => [
  ...scene.rowsOf(table, isDeferred ? 'commit' : 'after').values(),
];

/** One end of the key, with the rows that the set gives new values there. None if it does not write that table. */
function sideOf(scene: Scene, key: KeyRule, end: 'child' | 'parent'): Side[] {
  const shape = scene.shapeOf(key[end]);
  if (!shape) return [];
  const [names, where] = end === 'child' ? [key.columns, key.where] : [key.parentColumns, null];
  const terms = names.map((name) => quoteName(name, shape.dialect));
  const columns = withInputs(shape.table, columnsIn(shape.table, ...terms, where));
  const rows = arrivals(changedIn(scene, key[end], key), columns).filter((row) => isKnown(row, columns));
  return [{ shape, columns, rows, terms, where }];
}

/** The places of those of the probe's rows that equal one of the others'. Null if the database cannot say. */
async function matchedIn(
  scene: Scene,
  probe: Probe,
  [others]: readonly Side[],
  othersAreParents: boolean,
): Promise<Set<number> | null> {
  if (!others?.rows.length) return new Set();
  // SQLite compares by the collation that comes first, and follows a key by the parent's.
  const found = await equalities(scene, othersAreParents ? [others, probe] : [probe, others]);
  const [own = [], theirs] = (othersAreParents ? found?.toReversed() : found) ?? [];
  const values = new Set(theirs);
  return (
    found && new Set(own.flatMap((value, place) => (value !== undefined && values.has(value) ? [place] : [])))
  );
}

export async function judgeParent(scene: Scene, key: KeyRule): Promise<Verdict> {
  const { looker, access, table } = scene;
  const { parent, parentColumns } = key;
  const [side] = sideOf(scene, key, 'child') as [Side];
  const rows = subjects(scene, side.columns, key.isDeferred).filter((row) => isKnown(row, side.columns));
  // A row that security hides from the gateway is still there for the key.
  if (rows.length === 0 || isSecured(scene, parent)) return NOTHING_FOUND;
  const probe = { ...side, rows };
  const from = storedRows(looker.dialect, {
    table: parent,
    where: null,
    columns: parentColumns,
    changed: changedIn(scene, parent, key),
  });
  const matches = parentColumns.map(
    (name, index) => `${quoteName(name, looker.dialect)} = proposed.t${index}`,
  );
  const missing = placesIn(
    await looker.beforeWriting(
      `SELECT n FROM (${termsOf(probe)}) AS proposed WHERE NOT EXISTS (SELECT 1 FROM ${from} AND ${matches.join(' AND ')})`,
    ),
  );
  const coming = missing.size > 0 && (await matchedIn(scene, probe, sideOf(scene, key, 'parent'), true));
  if (!coming) return NOTHING_FOUND;
  const policy = access.policyOf(parent);
  const seesAll =
    !policy.closure && !policy.rows && parentColumns.every((name) => mayRead(access, parent, name));
  const named = withInputs(table, key.columns);
  return {
    findings: rows
      .filter((_, place) => missing.has(place) && !coming.has(place))
      .map((row) => {
        const blamed = blame(scene, row, named);
        const message = `No row of ${fullName(parent)} was found for this ${inWords(blamed.fields.length > 0 ? blamed.fields : key.columns)}.`;
        return {
          ...blamed,
          code: 'reference-not-found',
          message,
          isSecret: !seesAll || !knowsValues(scene, row, side.columns),
        };
      }),
    grounds: { tables: [parent], columns: side.columns.map(({ name }) => name), atCommit: key.isDeferred },
  };
}

export async function judgeChildren(scene: Scene, key: KeyRule): Promise<Verdict> {
  const { looker, table, step, place: here } = scene;
  const isDelete = step.operation === 'delete';
  if (!(isDelete ? key.holdsDelete : step.operation === 'update' && key.holdsUpdate)) return NOTHING_FOUND;
  const [side] = sideOf(scene, key, 'parent') as [Side];
  const before = scene.rowsOf(table, 'before');
  const former = (row: ChangedRow): ChangedRow => before.get(row.id) ?? asStored(row);
  const leaving = isDelete
    ? [...scene.rowsOf(table, 'after').values()].filter(({ deletedBy }) => deletedBy?.step === here)
    : subjects(scene, side.columns, false);
  const rows = leaving.filter((row) => isKnown(former(row), side.columns));
  if (rows.length === 0) return NOTHING_FOUND;
  const probe = { ...side, rows: rows.map(former) };
  const names = key.columns.map((name) => quoteName(name, looker.dialect)).join(', ');
  const children = sideOf(scene, key, 'child');
  const columns = children[0]?.columns.map(({ name }) => name) ?? key.columns;
  const held = await clashes(
    scene,
    { table: key.child, where: key.where, columns, changed: changedIn(scene, key.child, key) },
    // Unlike EXISTS, this reads a child that has no index only once.
    (from) =>
      `SELECT n FROM (${termsOf(probe)}) AS leaving WHERE (${key.columns.map((_, index) => `t${index}`).join(', ')}) IN (SELECT ${names} FROM ${from})`,
  );
  for (const place of (await matchedIn(scene, probe, children, false)) ?? [])
    held.set(place, held.get(place) || columns.every((name) => mayRead(scene.access, key.child, name)));
  const replaced = held.size > 0 && (await matchedIn(scene, probe, [side], true));
  if (!replaced) return NOTHING_FOUND;
  const message = `Rows of ${fullName(key.child)} still refer to it, by ${inWords(key.columns)}.`;
  return {
    findings: rows.flatMap((row, place) =>
      held.has(place) && !replaced.has(place)
        ? [
            {
              ...blame(scene, row, side.columns),
              code: 'still-referenced' as const,
              message,
              isSecret: !held.get(place) || !knowsValues(scene, asStored(row), side.columns),
            },
          ]
        : [],
    ),
    grounds: { tables: [key.child], columns: isDelete ? [] : key.parentColumns, atCommit: key.isDeferred },
  };
}
