import type { RowFilter } from '../../policy/table-policy.js';
import type { BoundQuery, Slot } from '../../sql/bind/bound-query.js';
import type { AllowedScan, Inspection } from '../check.js';
import { ANY_CONDITION } from '../filters/any-condition.js';
import { FilterGraph } from '../filters/filter-graph.js';
import { mentionedColumn } from '../filters/scan-column.js';
import { PLACEMENT, scanLabel } from '../filters/wording.js';

/** Tells whether some real condition narrows a column. The work is done on the first question. */
export function narrowedColumns(bound: BoundQuery): (slot: Slot | undefined) => boolean {
  let answer: ((slot: Slot) => boolean) | undefined;
  return (slot) => {
    if (!slot) return false;
    if (!answer) {
      const graph = new FilterGraph(bound, ANY_CONDITION);
      const proof = graph.claims.solve(() => true);
      answer = (each) => proof.has(graph.restricted(each));
    }
    return answer(slot);
  };
}

export function checkRequiredFilters(inspection: Inspection): void {
  const { bound, scans, report } = inspection;
  const isNarrowed = narrowedColumns(bound);
  for (const allowed of scans)
    for (const filter of allowed.policy.filters) {
      const { source, ref } = allowed.scan;
      if (filter.kind !== 'required' || isNarrowed(mentionedColumn(source, filter.column, bound.dialect)))
        continue;
      const covered = source.block.sources.some((other) =>
        isNarrowed(mentionedColumn(other, filter.column, bound.dialect)),
      );
      if (!(covered && filter.metByJoinedTable))
        report.breach(filter.rule, 'missing-filter', message(allowed, filter, covered), ref.start);
    }
}

function message(allowed: AllowedScan, { column }: RowFilter, covered: boolean): string {
  const remedy = covered
    ? `A filter on a joined table does not cover it: filter it too, or join on ${column}. If this table needs none, the contract should give the rule a \`table\`.`
    : `Compare ${column} with a value. ${PLACEMENT}`;
  return `Missing required filter: ${column} on ${scanLabel(allowed)}. ${remedy}`;
}
