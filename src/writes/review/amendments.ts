import { UnfitValue } from '../../codecs/codec.js';
import { SET_NULL } from '../../codecs/json.js';
import type { Json } from '../../common/json.js';
import { inStep } from '../../contract/declared-write.js';
import type { ActFacts, CheckedAmendments } from '../../gate/ports.js';
import type { EntryView } from '../../gate/requests.js';
import { applyAmendments } from '../../protocol/amendments.js';
import type { Amendments, DocketEntry } from '../../protocol/entry.js';
import { Refusal } from '../../protocol/refusal.js';
import { type FiledStep, readAttachment, type WriteAttachment } from '../attachment.js';
import { findNamed } from '../declarations/bound-write.js';
import { onceKeys } from '../once-keys.js';
import {
  type Annexes,
  acceptedCells,
  acceptedField,
  acceptedSteps,
  annexFor,
  correctedSteps,
  ROWS_FIELD,
  rowsValueOf,
} from '../rows/accepted.js';
import type { RowCell } from '../rows/row.js';
import { correctedValue, hasShortYear, NOT_AMENDABLE, outsideLists, SHORT_YEAR } from './corrections.js';
import { checkRowsAmendment, NOTHING_LEFT } from './row-amendments.js';

export const isAmendable = ({ review }: WriteAttachment, { fixed }: FiledStep, column: string): boolean =>
  review.approvals === 1 && !fixed.includes(column);

/** Finds each field in any letter case. A name that would then be repeated is left for the gate to refuse. */
export function spellAsFiled(amendments: Amendments, { entry }: EntryView): Amendments {
  const spelt = Object.entries(amendments).map(([name, value]): [string, Json] => [
    findNamed(entry.affidavit.fields, name, (field) => field.name)?.name ?? name,
    value,
  ]);
  return new Map(spelt).size === spelt.length ? Object.fromEntries(spelt) : amendments;
}

const MOST_FAULTS_SHOWN = 100;

function refuseAny(all: readonly string[]): undefined {
  const faults = all.slice(0, MOST_FAULTS_SHOWN);
  if (faults.length > 0) throw new Refusal('amendment-invalid', faults.join(' '), { faults });
}

/** The amendments of a step of one row, in their stored form. Here `null` takes a field out of the write. */
function checkOneRow(
  entry: DocketEntry,
  attachment: WriteAttachment,
  filed: FiledStep,
  amendments: Amendments,
  faults: string[],
): [string, Json][] {
  return filed.fields.flatMap((column): [string, Json][] => {
    const name = inStep(filed.name, column.name);
    const field = acceptedField(entry, filed, column.name);
    if (!field || !Object.hasOwn(amendments, name) || !isAmendable(attachment, filed, column.name)) return [];
    const given = amendments[name] ?? null;
    const cell: RowCell = { column, value: field.value, previous: field.previousValue, grade: 'corrected' };
    const value =
      given === null && !field.isMandatory
        ? filed.operation === 'create'
          ? outsideLists(filed, cell, null)
          : null
        : correctedValue(filed, cell, given, field.isMandatory);
    if (value instanceof UnfitValue) faults.push(`${name} ${value.message}.`);
    return [[name, value instanceof UnfitValue || given === null ? null : (value ?? SET_NULL)]];
  });
}

export async function checkAmendments(
  annexes: Annexes,
  amendments: Amendments,
  entry: DocketEntry,
  facts: ActFacts,
): Promise<CheckedAmendments | undefined> {
  const attachment = readAttachment(facts.attachment);
  if (!attachment) {
    const slips = entry.affidavit.fields.filter(
      ({ name, kind }) => kind === 'date' && hasShortYear(amendments[name]),
    );
    return refuseAny(slips.map(({ name }) => `${name} ${SHORT_YEAR}.`));
  }
  const annex = await annexFor(annexes, entry, attachment);
  const faults: string[] = [];
  const checked = new Map(
    correctedSteps(entry, attachment, annex).flatMap((step): [string, Json][] => {
      const [name, filedValue] = [inStep(step.filed.name, ROWS_FIELD), rowsValueOf(entry, step.filed)];
      if (!filedValue) return checkOneRow(entry, attachment, step.filed, amendments, faults);
      if (!Object.hasOwn(amendments, name)) return [];
      return [
        [
          name,
          checkRowsAmendment(
            step,
            filedValue,
            amendments[name] ?? null,
            attachment.steps.length === 1,
            faults,
          ),
        ],
      ];
    }),
  );
  for (const name of Object.keys(amendments))
    if (!checked.has(name)) faults.push(`${name} ${NOT_AMENDABLE}.`);
  refuseAny(faults);

  const normal = Object.fromEntries(checked);
  const act = { entryId: entry.entryId, decisionAt: entry.filedAt, by: '' };
  const amended = { ...entry, amendedAffidavit: applyAmendments(entry.affidavit, normal, act) };
  const setsNothing = (filed: FiledStep): boolean =>
    !filed.many &&
    ['create', 'update'].includes(filed.operation) &&
    acceptedCells(amended, filed).length === 0;
  if (attachment.steps.some(setsNothing)) refuseAny([NOTHING_LEFT]);
  const scope = { queue: facts.labels.queue, toolName: entry.toolName };
  const steps = attachment.oncePer.length > 0 ? acceptedSteps(amended, attachment, annex) : [];
  return { amendments: normal, onceKeys: onceKeys(scope, attachment.oncePer, steps) };
}
