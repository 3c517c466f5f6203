// An aggregate is inflated when a join repeats every row that it adds up.
import type { ContractTables } from '../../contract/contract-tables.js';
import type { Aggregate, Scan, Slot, Source } from '../../sql/bind/bound-query.js';
import { wordSet } from '../../sql/word-set.js';
import type { Inspection } from '../check.js';
import { keyTest, type Repeat } from './repeats.js';

/** `MIN`, `MAX` and the like give the same answer however often a row is repeated. */
const COUNTS_REPEATS =
  wordSet(`sum total fsum avg mean favg count count_if countif product median stddev stddev_pop stddev_samp
  variance var_pop var_samp`);

export function warnOfFanOut(
  { bound, report }: Inspection,
  repeats: readonly Repeat[],
  tables: ContractTables,
): void {
  if (!repeats.some(({ many }) => many)) return;
  const outgoing = new Map<Source, Repeat[]>();
  for (const repeat of repeats) {
    // A subquery that is correlated with a row does not repeat it.
    if (repeat.kept.source.block !== repeat.joined.source.block || repeat.joined.source.filtersOnly) continue;
    outgoing.set(repeat.kept.source, [...(outgoing.get(repeat.kept.source) ?? []), repeat]);
  }
  const isKey = keyTest(bound, tables);
  const causes = new Map<Source, Repeat | undefined>();

  function causeFor(slot: Slot): Repeat | undefined {
    for (let at: Slot | undefined = slot; at; at = at.output?.slots[0]) {
      const { source } = at;
      if (!causes.has(source)) causes.set(source, repeatedBy(source, outgoing, isKey));
      const inner = source.relation.block;
      if (causes.get(source) || inner?.grouped || inner?.select.distinct) return causes.get(source);
    }
    return undefined;
  }

  for (const aggregate of bound.blocks.flatMap((block) => block.aggregates).filter(countsRepeats)) {
    // `SUM(item.quantity * product.price)` is right: one of its tables has each of its rows once.
    const found = aggregate.slots.map(causeFor);
    const [cause] = found;
    if (!cause || found.includes(undefined)) continue;
    const [one, many] = [cause.kept, cause.joined].map(({ scan }) => scan.table?.name);
    const name = aggregate.call.name.name.toUpperCase();
    const message = `${name} may be inflated by fan-out: the join repeats each row of ${one} once for each matching row of ${many}. Aggregate ${many} in a subquery first, or use EXISTS. For a defined metric, query_metrics counts each row once.`;
    report.warn('fan-out', message, aggregate.call.start);
  }
}

export const countsRepeats = ({ call }: Aggregate): boolean =>
  !call.distinct && COUNTS_REPEATS.has(call.name.name.toLowerCase());

/** Follows joins to one row as far as they go, then looks for a join to many that leads somewhere new. */
function repeatedBy(
  start: Source,
  outgoing: ReadonlyMap<Source, readonly Repeat[]>,
  isKey: (scan: Scan, columns: readonly string[]) => boolean,
): Repeat | undefined {
  const reached = new Set([start]);
  // The parts of one key can come from joins to several tables.
  const fixed = new Map<Scan, readonly string[]>();
  for (const source of reached)
    for (const { many, joined, columns } of outgoing.get(source) ?? []) {
      const all = [...(fixed.get(joined.scan) ?? []), ...columns];
      fixed.set(joined.scan, all);
      if (!many || isKey(joined.scan, all)) reached.add(joined.source);
    }
  return [...reached]
    .flatMap((source) => outgoing.get(source) ?? [])
    .find(({ joined }) => !reached.has(joined.source));
}
