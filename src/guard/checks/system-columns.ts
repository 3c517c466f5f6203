import { isRuled } from '../../policy/confine/confine.js';
import { hidesRows, isEnforced } from '../../policy/decide/terms.js';
import { isSystemColumn } from '../../sql/bind/schema.js';
import { fullName } from '../../sql/catalog.js';
import type { Inspection } from '../check.js';

/** A row's address counts other tenants' rows, and SQLite's `rowid` can be a blocked key by another name. */
export function checkSystemColumns({ scans, schema, report }: Inspection): void {
  for (const { scan, table, policy } of scans) {
    if (!isRuled(policy)) continue;
    const rule = (policy.filters.find(hidesRows) ?? policy.blocks.find(isEnforced))?.rule ?? null;
    for (const { key, output, readAt } of scan.source.slots.values()) {
      if (readAt === -1 || key === null || output?.stored || !isSystemColumn(key, schema.dialect)) continue;
      const message = `System column not allowed: ${key} of ${fullName(table)}. Use the table's own key.`;
      report.breach(rule, 'system-column', message, readAt);
    }
  }
}
