import { BYTE_ORDER_MARK, csvLine } from '../../common/csv.js';
import type { Json } from '../../common/json.js';
import type { EntryView } from '../../gate/requests.js';
import type { Field } from '../../protocol/affidavit.js';
import { type Attestor, personOf } from '../../protocol/attestation.js';
import { acceptedState, type DocketEntry, executionDetailOf } from '../../protocol/entry.js';

interface Line extends EntryView {
  readonly proposed: Field;
  /** Absent if a reviewer cleared the field. */
  readonly accepted: Field | undefined;
}

const COLUMNS: Readonly<Record<string, (line: Line) => Json | undefined>> = {
  entry_id: ({ entry }) => entry.entryId,
  tenant: ({ entry }) => entry.tenantId,
  tool: ({ entry }) => entry.toolName,
  proposer: ({ labels }) => labels.proposer,
  filed_at: ({ entry }) => entry.filedAt,
  status: ({ entry }) => entry.status,
  decided_at: ({ entry }) => entry.decidedAt,
  decided_by: ({ entry }) => deciderOf(entry),
  decision_reason: ({ entry }) => entry.decision?.reason,
  execution: ({ entry }) => entry.execution,
  execution_detail: ({ entry }) => executionDetailOf(entry),
  operation: ({ entry }) => entry.affidavit.operationType,
  entity_type: ({ entry }) => entry.affidavit.entityType,
  entity_id: ({ entry }) => entry.affidavit.entityId,
  field: ({ proposed }) => proposed.name,
  previous_value: ({ proposed }) => proposed.previousValue,
  proposed_value: ({ proposed }) => proposed.value,
  approved_value: ({ entry, accepted }) => (entry.status === 'approved' ? accepted?.value : null),
  source: ({ proposed, accepted }) => (accepted ?? proposed).provenance.current.source,
};

export const CSV_START = `${BYTE_ORDER_MARK}${Object.keys(COLUMNS).join(',')}\r\n`;

export function csvRowsOf(view: EntryView): string {
  const accepted = new Map(acceptedState(view.entry).fields.map((field) => [field.name, field]));
  const rows = view.entry.affidavit.fields.map((proposed) => {
    const line = { ...view, proposed, accepted: accepted.get(proposed.name) };
    return csvLine(Object.values(COLUMNS).map((read) => read(line)));
  });
  return rows.join('');
}

function deciderOf({ attestation, decision }: DocketEntry): string | undefined {
  return attestation ? nameOf(attestation.by) : decision?.by;
}

function nameOf(attestor: Attestor): string {
  if (attestor.kind === 'standing-order')
    return `Standing Order ${attestor.policyId}, version ${attestor.version}`;
  return attestor.kind === 'multi-party' ? attestor.approvers.map(personOf).join(', ') : personOf(attestor);
}
