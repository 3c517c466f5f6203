import { isSystemColumn } from '../../sql/bind/schema.js';
import type { Inspection } from '../check.js';
import { fullName } from '../report.js';

/** A row's address counts other tenants' rows, and SQLite's `rowid` can be a blocked key by another name. */
export function checkSystemColumns({ scans, schema, report }: Inspection): void {
  for (const { scan, table, rules } of scans) {
    const ruled = [...rules.filters, ...rules.blocks].find(
      (each) => each.rule.enforcement === 'block' && !('kind' in each && each.kind === 'required'),
    );
    if (!ruled) continue;
    for (const { key, output, readAt } of scan.source.slots.values()) {
      if (readAt === -1 || key === null || output?.stored || !isSystemColumn(key, schema.dialect)) continue;
      const message = `System column not allowed: ${key} of ${fullName(table)}. Use the table's own key.`;
      report.breach(ruled.rule, 'system-column', message, readAt);
    }
  }
}
