import { nearest } from '../../common/fuzzy/nearest.js';
import { isEnforced } from '../../policy/decide/terms.js';
import type { Inspection } from '../check.js';
import { dotted } from '../report.js';

/**
 * A name that leads nowhere is left for the engine to reject, unless a table has blocked columns: the engine
 * might know a way from it to one of them, and its error would list them.
 */
export function checkUnknownColumns(inspection: Inspection): void {
  const { bound, scans, report } = inspection;
  const [first] = bound.unknownNames;
  if (!first || !scans.some(({ policy }) => policy.blocks.some(isEnforced))) return;
  const meant = nearest(first.parts.at(-1)?.name ?? '', readableColumns(inspection));
  const remedy = meant
    ? `Did you mean ${meant}?`
    : 'Check its name, and that its table is in the FROM clause.';
  report.refuse('unknown-column', `Unknown column: ${dotted(first.parts)}. ${remedy}`, first.start);
}

function readableColumns({ scans, access }: Inspection): string[] {
  const relations = new Map(scans.map(({ table, scan }) => [table, scan.source.relation]));
  return [...relations].flatMap(([table, { outputs }]) =>
    outputs.flatMap(({ name }) => (name && !access.isBlocked(table, name) ? name : [])),
  );
}
