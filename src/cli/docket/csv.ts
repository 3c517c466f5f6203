import { BYTE_ORDER_MARK, csvLine } from '../../common/csv.js';
import type { Json } from '../../common/json.js';
import { inStep } from '../../contract/declared-write.js';
import { type Attestor, personOf } from '../../protocol/attestation.js';
import { acceptedState, type DocketEntry, executionDetailOf } from '../../protocol/entry.js';
import type { ExportedRow, ExportedView } from '../../writes/rows/exported.js';

/** One value of an entry. */
interface Value {
  readonly entityType: string;
  readonly entityId: string | null;
  readonly field: string;
  readonly previous: Json | undefined;
  readonly proposed: Json;
  /** Absent if a reviewer cleared the field, or left its row out. */
  readonly accepted: Json | undefined;
  readonly source: string | undefined;
}

type Line = ExportedView & Value;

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
  entity_type: ({ entityType }) => entityType,
  entity_id: ({ entityId }) => entityId,
  field: ({ field }) => field,
  previous_value: ({ previous }) => previous,
  proposed_value: ({ proposed }) => proposed,
  approved_value: ({ entry, accepted }) => (entry.status === 'approved' ? accepted : null),
  source: ({ source }) => source,
};

export const CSV_START = `${BYTE_ORDER_MARK}${Object.keys(COLUMNS).join(',')}\r\n`;

function swornValues(entry: DocketEntry): Value[] {
  const { entityType, entityId, fields } = entry.affidavit;
  const accepted = new Map(acceptedState(entry).fields.map((field) => [field.name, field]));
  return fields.map((field) => ({
    entityType,
    entityId,
    field: field.name,
    previous: field.previousValue,
    proposed: field.value,
    accepted: accepted.get(field.name)?.value,
    source: (accepted.get(field.name) ?? field).provenance.current.source,
  }));
}

const DELETION = { name: 'deleted', previous: false, proposed: true, value: true, source: undefined };

function valuesIn({ step, row, table, key, fields, deleted, leftOut }: ExportedRow): Value[] {
  return (deleted ? [DELETION] : fields).map(({ name, previous, proposed, value, source }) => ({
    entityType: table,
    entityId: Object.keys(key).length > 0 ? JSON.stringify(key) : null,
    field: `${inStep(step, name)}@${row}`,
    previous,
    proposed,
    accepted: leftOut ? undefined : value,
    source,
  }));
}

export function csvRowsOf(view: ExportedView): string {
  return [...swornValues(view.entry), ...(view.rows ?? []).flatMap(valuesIn)]
    .map((value) => {
      const line = { ...view, ...value };
      return csvLine(Object.values(COLUMNS).map((read) => read(line)));
    })
    .join('');
}

function deciderOf({ attestation, decision }: DocketEntry): string | undefined {
  return attestation ? nameOf(attestation.by) : decision?.by;
}

function nameOf(attestor: Attestor): string {
  if (attestor.kind === 'standing-order')
    return `Standing Order ${attestor.policyId}, version ${attestor.version}`;
  return attestor.kind === 'multi-party' ? attestor.approvers.map(personOf).join(', ') : personOf(attestor);
}
