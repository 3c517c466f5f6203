// Checking a whole PostgreSQL catalog for changes costs several times the write itself. A write depends on
// its own tables, whose stamps are cheap, so the catalog is asked for again only when one of those moves.

import type { Json } from '../../common/json.js';
import { messageOf } from '../../common/setup-error.js';
import type { Reader } from '../../reads/reader.js';
import type { Catalog } from '../../sql/catalog.js';
import type { WriteAttachment } from '../attachment.js';
import { WriteFailure } from '../outcome.js';
import { quoteTable } from '../target/given.js';
import { ACT_AS, type Target } from '../target/rows.js';

// Any change to the table, to its columns or to a foreign key that refers to it gives a catalog row a new xmin.
const ACT_AS_AND_STAMP = `${ACT_AS},
  ARRAY(SELECT xmin FROM pg_catalog.pg_class WHERE oid = pg_catalog.to_regclass($2)
    UNION ALL SELECT xmin FROM pg_catalog.pg_attribute WHERE attrelid = pg_catalog.to_regclass($2)
    UNION ALL SELECT xmin FROM pg_catalog.pg_constraint WHERE confrelid = (SELECT pg_catalog.to_regclass($2)))::text`;

/** A catalog that is at least as new as the stamp of a write's tables. */
export interface Stamped {
  readonly stamp: Json;
  readonly catalog: Catalog;
}

const lastSeen = new WeakMap<Reader, Map<string, Stamped>>();

const tablesOf = ({ steps }: WriteAttachment): string[] => [
  ...new Set(steps.map(({ table }) => quoteTable(table, 'postgres'))),
];

const nameOf = (attachment: WriteAttachment): string => tablesOf(attachment).join();

/** Also sets the principal, as `actAs` does. */
async function readStamp(target: Target, attachment: WriteAttachment): Promise<Json> {
  const stamps = tablesOf(attachment).map((table) =>
    target.execute(ACT_AS_AND_STAMP, [attachment.principal ?? '', table], { keepPlan: true }),
  );
  return (await Promise.all(stamps)).map(({ rows }) => rows[0]?.[1]).join();
}

/** A failure to read the catalog says nothing of the write, so it is never one that the executor takes as final. */
export const freshCatalog = (reader: Reader): Promise<Catalog> =>
  reader.catalog().catch((cause: unknown) => {
    throw new Error(`Cannot read the catalog: ${messageOf(cause)}`, { cause });
  });

export function lastStamped(reader: Reader, attachment: WriteAttachment): Stamped | undefined {
  return lastSeen.get(reader)?.get(nameOf(attachment));
}

export async function stampedCatalog(
  target: Target,
  reader: Reader,
  attachment: WriteAttachment,
): Promise<Catalog> {
  const stamp = await readStamp(target, attachment);
  const catalog = await freshCatalog(reader);
  lastSeen.set(reader, (lastSeen.get(reader) ?? new Map()).set(nameOf(attachment), { stamp, catalog }));
  return catalog;
}

export async function confirmStamp(
  target: Target,
  attachment: WriteAttachment,
  { stamp }: Stamped,
): Promise<void> {
  if ((await readStamp(target, attachment)) !== stamp) throw new WriteFailure('schema-changed');
}
