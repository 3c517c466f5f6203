import { nearest } from '../../common/yaml/nearest.js';
import type { Access } from '../../policy/access.js';
import type { Scan } from '../../sql/bind/bound-query.js';
import type { TableName } from '../../sql/catalog.js';
import type { AllowedScan } from '../check.js';
import { dotted, fullName, listed, type Report } from '../report.js';

const MOST_NAMED = 5;

/** The refusal is the same for a table that is missing, unlisted or kept for others, so it reveals none. */
export function checkTables(
  scans: readonly Scan[],
  access: Access,
  readable: (table: TableName) => AllowedScan['rules'] | undefined,
  report: Report,
): AllowedScan[] {
  const allowed: AllowedScan[] = [];
  for (const [position, scan] of scans.entries()) {
    const rules = scan.table && readable(scan.table);
    if (scan.table && rules) allowed.push({ scan, table: scan.table, rules });
    else if (position - allowed.length < MOST_NAMED) {
      const message = `Table not in allowlist: ${dotted(scan.ref.name)}. ${remedy(scan, access)}`;
      report.refuse('table-not-allowed', message, scan.ref.start);
    }
  }
  return allowed;
}

function remedy({ ref }: Scan, { tables }: Access): string {
  if (tables.length === 0) return 'The contract lets you read no tables.';
  const bare = ref.name.at(-1)?.name.toLowerCase();
  const namesake = tables.find(({ name }) => name.toLowerCase() === bare);
  const meant = namesake ? fullName(namesake) : nearest(dotted(ref.name), tables.map(fullName));
  return meant ? `Did you mean ${meant}?` : `You may read: ${listed(tables.map(fullName))}.`;
}
