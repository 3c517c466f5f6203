import { fullName } from '../../sql/catalog.js';
import type { AllowedScan } from '../check.js';

export const PLACEMENT =
  'Each read of the table needs it, joined by AND, in the WHERE beside that read, or in the ON of an outer join that makes the table optional.';

export function scanLabel({ table, scan }: AllowedScan): string {
  return scan.ref.alias ? `${fullName(table)} (as ${scan.ref.alias.name.name})` : fullName(table);
}
