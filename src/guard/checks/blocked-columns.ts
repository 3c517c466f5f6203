import { ruleNamesTable } from '../../contract/contract-tables.js';
import type { ColumnBlock } from '../../policy/table-policy.js';
import type { WideRead } from '../../sql/bind/bound-query.js';
import { fullName } from '../../sql/catalog.js';
import type { Identifier } from '../../sql/syntax/tree.js';
import type { AllowedScan, Inspection } from '../check.js';
import { listed } from '../report.js';

/** A blocked column is refused wherever it is read: a filter or an ordering gives it away too. */
export function checkBlockedColumns(inspection: Inspection): void {
  const strays = new Map<string, Identifier>();
  for (const name of inspection.bound.strayNames) if (!strays.has(name.key)) strays.set(name.key, name);
  for (const allowed of inspection.scans)
    for (const block of allowed.policy.blocks) checkScan(inspection, allowed, block, strays);
}

function checkScan(
  inspection: Inspection,
  allowed: AllowedScan,
  block: ColumnBlock,
  strays: ReadonlyMap<string, Identifier>,
): void {
  const { schema, report } = inspection;
  const { scan, table } = allowed;
  const blocks = (key: string | null): boolean => key !== null && block.columns.has(key.toLowerCase());
  const refuseName = (name: string, start: number): void => {
    const message = `Blocked column: ${name} of ${fullName(table)}. Leave it out of every clause, filters and ordering included.`;
    report.breach(block.rule, 'blocked-column', message, start);
  };
  const refuseWide = (start: number): void =>
    report.breach(block.rule, 'blocked-column', wideMessage(inspection, allowed), start);

  for (const slot of scan.source.slots.values()) {
    if (slot.readAt === -1 || !blocks(slot.key)) continue;
    // The caller may not know the name of a column that it reached without writing it.
    if (slot.readByName) refuseName(slot.name ?? '', slot.readAt);
    else refuseWide(slot.readAt);
  }

  // Of a rule for every table, only the columns that this one has count. Of a rule that names it, all do.
  const certain = !block.rule || ruleNamesTable(block.rule) || !schema.catalog;
  const held = (): string[] =>
    certain
      ? [...block.columns]
      : scan.source.relation.outputs.flatMap(({ key }) => (key && blocks(key) ? key : []));
  const exposes = ({ except }: WideRead): boolean =>
    held().some((key) => !except.has(key) && !except.has(key.toUpperCase()));
  const wide = scan.wideReads.find(exposes);
  if (wide) refuseWide(wide.start);
  if (certain) for (const { key, start } of scan.missed) if (blocks(key)) refuseName(key, start);
  for (const key of strays.size > 0 ? held() : []) {
    const stray = strays.get(key);
    if (stray) refuseName(stray.name, stray.start);
  }
}

function wideMessage({ access }: Inspection, { scan, table }: AllowedScan): string {
  const open = scan.source.relation.outputs.flatMap(({ name }) =>
    name && !access.isBlocked(table, name) ? name : [],
  );
  const remedy =
    open.length > 0
      ? `Name the columns that you need, from: ${listed(open)}.`
      : 'Name the columns that you need.';
  return `The query reads columns of ${fullName(table)} without naming them, and some are blocked. ${remedy}`;
}
