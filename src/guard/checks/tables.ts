import { nearest } from '../../common/fuzzy/nearest.js';
import type { Access } from '../../policy/access.js';
import type { Scan } from '../../sql/bind/bound-query.js';
import { fullName } from '../../sql/catalog.js';
import type { AllowedScan } from '../check.js';
import { dotted, listed, type Report } from '../report.js';

const MOST_NAMED = 5;

/** The refusal is the same for a table that is missing, unlisted or kept for others, so it reveals none. */
export function checkTables(scans: readonly Scan[], access: Access, report: Report): AllowedScan[] {
  const allowed: AllowedScan[] = [];
  for (const [position, scan] of scans.entries()) {
    const { table, ref } = scan;
    if (table && access.canRead(table)) allowed.push({ scan, table, policy: access.policyOf(table) });
    else if (position - allowed.length < MOST_NAMED) {
      const closure = table && access.isListed(table) ? access.policyOf(table).closure : null;
      if (closure) report.refuse(closure.code, closure.message, ref.start);
      else
        report.refuse(
          'table-not-allowed',
          `Table not in allowlist: ${dotted(ref.name)}. ${remedy(scan, access)}`,
          ref.start,
        );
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
