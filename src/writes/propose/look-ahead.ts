// The last look before filing: what the database would refuse, and what the reviewer knows the rows by.
import { foresee } from '../foresee/foresee.js';
import type { PlannedStep } from '../foresee/plan.js';
import type { RowLabels } from '../labels/named-row.js';
import { labelRows } from '../labels/row-labels.js';
import type { Row } from '../rows/row.js';
import { conflictAlerts, strayAlerts } from './alerts.js';
import { type GatheredStep, type Gathering, namingOf } from './draft.js';
import { plannedSteps } from './planned-steps.js';

const withNotes = ({ number, key, cells, held, sources }: Row, notes: Row['notes']): Row => ({
  number,
  key,
  cells,
  held,
  sources,
  notes,
});

function labelsOf(
  gathering: Gathering,
  { step, filed }: GatheredStep,
  { table, rows }: PlannedStep,
): Promise<RowLabels[]> | RowLabels[] {
  if (!table || !gathering.faults.isEmpty) return [];
  const isDelete = filed.operation === 'delete';
  const fields = new Map(
    (isDelete ? filed.rowColumns : filed.fields).map(({ stored, name }) => [stored, name]),
  );
  return labelRows(namingOf(gathering), { table, references: step.references, rows, fields, isDelete });
}

/** A conflict is a fault of its row, unless it is in doubt or would tell the agent what it may not see. */
export async function lookAhead(
  gathering: Gathering,
  steps: readonly GatheredStep[],
): Promise<GatheredStep[]> {
  const planned = plannedSteps(gathering, steps);
  const [conflicts, ...labels] = await Promise.all([
    foresee({ ...namingOf(gathering), now: new Date(gathering.at) }, planned),
    ...steps.map((step, place) => labelsOf(gathering, step, planned[place] as PlannedStep)),
  ]);
  return steps.map((step, place) => {
    const own = conflicts.filter((conflict) => conflict.step === place);
    for (const { row, fields, code, message, isSecret, isInDoubt } of own)
      if (!isSecret && !isInDoubt)
        gathering.faults.add({
          step: step.filed.name,
          row,
          field: fields.at(-1) ?? null,
          code,
          message,
          detail: { fields },
        });
    const rows = step.rows.map((row, index) => {
      const notes = labels[place]?.[index];
      return notes?.label || notes?.labels ? withNotes(row, notes) : row;
    });
    const alerts = [...strayAlerts({ ...step, rows }), ...conflictAlerts(step, own)];
    return { ...step, rows, filed: alerts.length > 0 ? { ...step.filed, alerts } : step.filed };
  });
}
