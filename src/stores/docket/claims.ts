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

/** Makes PostgreSQL filings that share a claim take turns. One order of locking rules out a deadlock. */
export function* lockClaims({ entry }: NewRow, claims: Claims): Work<void> {
  for (const name of keysClaimedBy(claims).sort()) {
    yield* query(
      'SELECT pg_advisory_xact_lock(hashtextextended($1, 0))',
      keyOf(`countersign ${entry.tenantId} ${name}`),
    );
  }
}

/** `maxPending` is not judged here: it guards the insertion itself. */
export function* failedClaim({ entry }: NewRow, claims: Claims): Work<keyof Claims | null> {
  const tenant = keyOf(entry.tenantId);
  for (const key of claims.once ?? []) if ((yield* usesOf(tenant, 'once', key)) > 0) return 'once';
  for (const { key, max } of claims.counters ?? [])
    if ((yield* usesOf(tenant, 'counter', key)) >= max) return 'counters';
  return null;
}

function* usesOf(tenant: string, kind: 'once' | 'counter', key: string): Work<number> {
  const [row] = yield* query<{ uses: number }>(
    'SELECT uses FROM countersign.claims WHERE tenant = $1 AND kind = $2 AND claim = $3',
    tenant,
    kind,
    keyOf(key),
  );
  return row?.uses ?? 0;
}

export function* recordClaims(row: NewRow, counters: Claims['counters'] = []): Work<void> {
  const kinds = [
    ['once', keysHeldBy(row)],
    ['counter', counters.map(({ key }) => key)],
  ] as const;
  for (const [kind, keys] of kinds) {
    for (const key of keys.toSorted()) {
      yield* query(
        `INSERT INTO countersign.claims AS held (tenant, kind, claim, uses) VALUES ($1, $2, $3, 1)
         ON CONFLICT (tenant, kind, claim) DO UPDATE SET uses = held.uses + 1`,
        keyOf(row.entry.tenantId),
        kind,
        keyOf(key),
      );
    }
  }
}
