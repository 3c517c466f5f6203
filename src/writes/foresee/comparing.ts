// The database does all comparing, so that types and collations count as they will in the write.
import type { TablePolicy } from '../../policy/table-policy.js';
import type { CatalogColumn, TableName } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import { quoteName } from '../../sql/print/quote.js';
import { mayRead, sameTable } from '../declarations/bound-write.js';
import { listed } from '../looking/lists.js';
import type { Rows } from '../looking/looker.js';
import { PLACE, type Shape, type WouldBeRow, wouldBe } from '../looking/would-be.js';
import { quoteTable } from '../target/given.js';
import { conditionOf } from '../target/statements.js';
import type { ChangedRow } from './plan.js';
import { type Scene, setsAny } from './scene.js';

/** Rows, and what is compared of them. */
export interface Probe {
  readonly shape: Shape;
  readonly columns: readonly CatalogColumn[];
  readonly rows: readonly WouldBeRow[];
  readonly terms: readonly string[];
  readonly where: string | null;
  readonly keepsNulls?: boolean | undefined;
}

/** A query of each row's place, `n`, and of its terms, `t0`, `t1`…. */
export function termsOf({ shape, columns, rows, terms, where, keepsNulls }: Probe, offset = 0): string {
  const conditions = [where ?? '1 = 1', ...(keepsNulls ? [] : terms.map((term) => `(${term}) IS NOT NULL`))];
  return `SELECT ${PLACE} + ${offset} AS n, ${terms.map((term, index) => `${term} AS t${index}`).join(', ')}
    FROM ${wouldBe(shape, columns, rows)} WHERE (${conditions.join(') AND (')})`;
}

export const placesIn = (rows: Rows | null): Set<number> => new Set(rows?.map(([place]) => Number(place)));

/** MySQL sorts by only the start of a long text. */
const LONGEST_SORTED = 200;

/** For each row of each probe, a name that the rows with equal terms share. Null if the database cannot say. */
export async function equalities(
  { looker }: Scene,
  probes: readonly Probe[],
): Promise<(string | undefined)[][] | null> {
  const offsets = probes.map((_, index) =>
    probes.slice(0, index).reduce((sum, { rows }) => sum + rows.length, 0),
  );
  const all = probes.flatMap((probe, index) =>
    probe.rows.length > 0 ? [termsOf(probe, offsets[index])] : [],
  );
  const order = probes[0]?.terms.map((_, index) => `t${index}`).join(', ');
  const ranked = await looker.beforeWriting(
    `SELECT n, dense_rank() OVER (ORDER BY ${order}) FROM (${all.join(' UNION ALL ')}) AS compared`,
  );
  if (!ranked) return null;
  const ranks = new Map(ranked.map(([place, rank]) => [Number(place), String(rank)]));
  return probes.map(({ rows, columns }, index) =>
    rows.map(({ set }, place) => {
      const rank = ranks.get(place + (offsets[index] ?? 0));
      const long = columns
        .map(({ name }) => set.get(name)?.value)
        .filter((value) => String(value).length > LONGEST_SORTED);
      return rank && `${rank} ${long}`;
    }),
  );
}

/** The stored rows of a table that a rule counts. */
export interface Stored {
  readonly table: TableName;
  readonly where: string | null;
  /** The columns that the rule reads. A row in which the set changes one is not counted as it is stored. */
  readonly columns: readonly string[];
  readonly changed: readonly ChangedRow[];
}

/** What follows FROM in a query of those rows. With a policy, of those that it shows. */
export function storedRows(
  dialect: Dialect,
  { table, where, columns, changed }: Stored,
  policy?: TablePolicy,
): string {
  const gone = changed.filter(
    (row) => row.key.length > 0 && (row.deletedBy || columns.some((name) => row.set.has(name))),
  );
  const conditions = [where ?? '1 = 1', ...(policy ? [conditionOf(policy, dialect)] : [])];
  const key = gone[0]?.key.map(({ column }) => column);
  if (key) {
    const keys = listed(
      dialect,
      key,
      gone.map((row) => row.key.map(({ value }) => value)),
    );
    const values = key.map((_, index) => `v${index}`).join(', ');
    // With DISTINCT, MariaDB reads the list once and indexes it.
    conditions.push(
      `(${key.map(({ stored }) => quoteName(stored, dialect)).join(', ')}) NOT IN (SELECT ${values} FROM (SELECT DISTINCT ${values} FROM ${keys} AS given) AS gone)`,
    );
  }
  return `${quoteTable(table, dialect)} AS ${quoteName(policy?.alias ?? table.name, dialect)} WHERE (${conditions.join(') AND (')})`;
}

/** The rows that the set leaves with new values in these columns. */
export const arrivals = (changed: readonly ChangedRow[], columns: readonly CatalogColumn[]): ChangedRow[] =>
  changed.filter((row) => !row.deletedBy && (row.key.length === 0 || setsAny(row, columns)));

export const isSecured = ({ rules }: Scene, table: TableName): boolean =>
  rules.secured.some((each) => sameTable(each, table));

/** The places that the query finds among the stored rows, each with whether the proposer could find it too. */
export async function clashes(
  scene: Scene,
  stored: Stored,
  query: (from: string) => string,
): Promise<Map<number, boolean>> {
  const { looker, access } = scene;
  const found = placesIn(await looker.beforeWriting(query(storedRows(looker.dialect, stored))));
  const policy = access.policyOf(stored.table);
  const isOpen = !policy.closure && stored.columns.every((name) => mayRead(access, stored.table, name));
  const mayHide = policy.rows !== null || isSecured(scene, stored.table);
  const visible =
    found.size > 0 && isOpen && mayHide
      ? placesIn(await looker.asReader(query(storedRows(looker.dialect, stored, policy))))
      : found;
  return new Map([...found].map((place) => [place, isOpen && visible.has(place)]));
}
