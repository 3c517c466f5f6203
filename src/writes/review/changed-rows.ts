import type { Docket } from '../../docket/docket.js';
import type { DocketRow } from '../../docket/row.js';
import type { DocketEntry } from '../../protocol/entry.js';

/**
 * The gate answers a decision with the entry alone. This keeps the row that it was stored in, since reading
 * that back would compete with the executor, which has just been woken.
 */
export function keepingRows(docket: Docket, rows: WeakMap<DocketEntry, DocketRow>): Docket {
  const update: Docket['update'] = async (row, change) => {
    const changed = await docket.update(row, change);
    if (changed) rows.set(changed.entry, changed);
    return changed;
  };
  return new Proxy(docket, {
    get(_, name) {
      const member: unknown = name === 'update' ? update : Reflect.get(docket, name);
      return typeof member === 'function' ? member.bind(docket) : member;
    },
  });
}
