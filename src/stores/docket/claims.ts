import type { Claims } from '../../docket/docket.js';
import type { NewRow } from '../../docket/row.js';
import { query, type Work } from '../sql/database.js';
import { keyOf } from '../sql/key-of.js';

export const keysClaimedBy = ({ once = [], counters = [] }: Claims): string[] => [
  ...once,
  ...counters.map(({ key }) => key),
];

/** The once-keys that storing this row makes its tenant hold. */
export const keysHeldBy = ({ entry, onceKeys }: NewRow): readonly string[] =>
  entry.execution === 'unexecuted' ? onceKeys : [];

/** PostgreSQL has room for a few thousand locks in all. */
const MOST_LOCKS = 16;
const KEYS_IN_A_STATEMENT = 200;

/**
 * Makes PostgreSQL filings that share a claim take turns. One order of locking rules out a deadlock. A filing with
 * many claims locks all of its tenant's at once.
 */
export function* lockClaims({ entry }: NewRow, claims: Claims): Work<void> {
  const names = keysClaimedBy(claims).sort();
  if (names.length === 0) return;
  const lock = (kind: '' | '_shared', name: string): Work<unknown> =>
    query(
      `SELECT pg_advisory_xact_lock${kind}(hashtextextended($1, 0))`,
      keyOf(`countersign ${entry.tenantId} ${name}`),
    );
  const isMany = names.length > MOST_LOCKS;
  yield* lock(isMany ? '' : '_shared', '');
  if (!isMany) for (const name of names) yield* lock('', name);
}

/** Each is some of the keys, with their placeholders from `$2` on. */
function* batchesOf(keys: readonly string[]): Generator<{ keys: string[]; places: string[] }> {
  for (let start = 0; start < keys.length; start += KEYS_IN_A_STATEMENT) {
    const batch = keys.slice(start, start + KEYS_IN_A_STATEMENT);
    yield { keys: batch.map(keyOf), places: batch.map((_, index) => `$${index + 2}`) };
  }
}

/** `maxPending` is not judged here: it guards the insertion itself. */
export function* failedClaim({ entry }: NewRow, claims: Claims): Work<keyof Claims | null> {
  const tenant = keyOf(entry.tenantId);
  for (const { keys, places } of batchesOf(claims.once ?? [])) {
    const held = yield* query(
      `SELECT 1 FROM countersign.claims WHERE tenant = $1 AND kind = 'once' AND claim IN (${places}) LIMIT 1`,
      tenant,
      ...keys,
    );
    if (held.length > 0) return 'once';
  }
  for (const { key, max, by = 1 } of claims.counters ?? []) {
    const [counter] = yield* query<{ uses: number }>(
      "SELECT uses FROM countersign.claims WHERE tenant = $1 AND kind = 'counter' AND claim = $2",
      tenant,
      keyOf(key),
    );
    if ((counter?.uses ?? 0) + by > max) return 'counters';
  }
  return null;
}

const addUses = (rows: readonly string[]): string =>
  `INSERT INTO countersign.claims AS held (tenant, kind, claim, uses) VALUES ${rows}
   ON CONFLICT (tenant, kind, claim) DO UPDATE SET uses = held.uses + excluded.uses`;

export function* recordClaims(row: NewRow, counters: Claims['counters'] = []): Work<void> {
  const tenant = keyOf(row.entry.tenantId);
  for (const { keys, places } of batchesOf([...new Set(keysHeldBy(row))].sort()))
    yield* query(addUses(places.map((place) => `($1, 'once', ${place}, 1)`)), tenant, ...keys);
  for (const { key, by = 1 } of counters.toSorted((left, right) => (left.key < right.key ? -1 : 1)))
    yield* query(addUses(["($1, 'counter', $2, $3)"]), tenant, keyOf(key), by);
}
