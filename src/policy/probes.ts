// The binder knows names, not types or functions. Only the engine can say that the contract's SQL will run.
import type { AttributeType } from '../contract/access-section.js';
import type { Place } from '../contract/places.js';
import type { TableName } from '../sql/catalog.js';
import { print } from '../sql/print/print.js';
import { applied, construct, literal, selectFrom, selectItem } from '../sql/syntax/build.js';
import type { Expr } from '../sql/syntax/tree.js';
import type { Compiled } from './compile/compile.js';
import { scanOf } from './names.js';

export interface Probe {
  readonly sql: string;
  readonly place: Place;
  readonly needsMaskKey: boolean;
}

const ONE = literal('number', '1');

/** NULL passes for text whatever that is cast to. */
const SAMPLES: Readonly<Record<AttributeType, Expr>> = {
  text: literal('null', 'NULL'),
  integer: ONE,
  uuid: literal('string', '00000000-0000-0000-0000-000000000000'),
};

/** One for each line, on the first table that it is about. */
export function probesOf({ schema, entries, masks, aliasOf }: Compiled): Probe[] {
  const probes = new Map<object, Probe>();
  const query = (table: TableName, item: Expr, where: Expr | null): string =>
    print(selectFrom([selectItem(item)], scanOf(schema, table, aliasOf(table)), where), schema.dialect);
  for (const [table, bound] of entries)
    for (const { entry, place, where } of bound) {
      if (!where || where.isTrue || probes.has(entry)) continue;
      const values = where.holes.map(({ form, type }) =>
        type === 'text' ? SAMPLES.text : applied(form, SAMPLES[type]),
      );
      const sql = query(table, ONE, construct('special', where.words, values, 0));
      probes.set(entry, { sql, place: { ...place, path: [...place.path, 'where'] }, needsMaskKey: false });
    }
  for (const [table, bound] of masks)
    for (const { entry, place, value } of bound)
      if (!probes.has(entry))
        probes.set(entry, { sql: query(table, value, null), place, needsMaskKey: entry.mask === 'hash' });
  return [...probes.values()];
}
