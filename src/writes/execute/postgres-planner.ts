// Checking a whole PostgreSQL catalog for changes costs several times the write itself. A write depends on
// one table, whose own stamp is cheap, so the catalog is asked for again only when that stamp moves.
import type { Reader } from '../../reads/reader.js';
import type { Catalog } from '../../sql/catalog.js';
import type { WriteAttachment } from '../attachment.js';
import { WriteFailure } from '../outcome.js';
import { ACT_AS, type Target } from '../target/rows.js';
import { quoteTable } from '../target/statements.js';
import type { Plan } from './change-row.js';

// Any change to the table, to its columns or to a foreign key that refers to it gives a catalog row a new xmin.
const ACT_AS_AND_STAMP = `${ACT_AS},
  ARRAY(SELECT xmin FROM pg_catalog.pg_class WHERE oid = pg_catalog.to_regclass($2)
    UNION ALL SELECT xmin FROM pg_catalog.pg_attribute WHERE attrelid = pg_catalog.to_regclass($2)
    UNION ALL SELECT xmin FROM pg_catalog.pg_constraint WHERE confrelid = (SELECT pg_catalog.to_regclass($2)))::text`;

const lastSeen = new WeakMap<Reader, Map<string, { readonly stamp: unknown; readonly catalog: Catalog }>>();

/** Also sets the principal, as `actAs` does, in the same round trip. */
export async function planOnPostgres(
  target: Target,
  reader: Reader,
  { table, principal }: WriteAttachment,
  plan: (catalog: Catalog) => Plan,
): Promise<Plan> {
  const name = quoteTable(table, 'postgres');
  const { rows } = await target.execute(ACT_AS_AND_STAMP, [principal ?? '', name]);
  const stamp = rows[0]?.[1];
  const tables = lastSeen.get(reader) ?? new Map();
  const known = tables.get(name);
  try {
    if (known && known.stamp === stamp) return plan(known.catalog);
  } catch (error) {
    // A failure is final, so it never rests on an old catalog: an enum, say, may have gained the value.
    if (!(error instanceof WriteFailure)) throw error;
  }
  const catalog = await reader.catalog();
  lastSeen.set(reader, tables.set(name, { stamp, catalog }));
  return plan(catalog);
}
