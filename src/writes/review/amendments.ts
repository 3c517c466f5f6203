import { UnfitValue } from '../../codecs/codec.js';
import { isSetNull, SET_NULL } from '../../codecs/json.js';
import type { Json } from '../../common/json.js';
import type { ActFacts, CheckedAmendments } from '../../gate/ports.js';
import type { EntryView } from '../../gate/requests.js';
import type { Amendments, DocketEntry } from '../../protocol/entry.js';
import { Refusal } from '../../protocol/refusal.js';
import { acceptedCells, readAttachment, type WriteAttachment } from '../attachment.js';
import { findNamed } from '../declarations/bound-write.js';
import { onceKeys } from '../once-keys.js';
import type { Cell, ColumnSpec } from '../values/column-spec.js';
import { brokenList } from '../values/listed-values.js';
import { isStarred } from '../values/mask-shapes.js';
import { givenValue } from '../values/normalise.js';
import { showBriefly } from '../values/show-value.js';

/** The column that a reviewer may correct under this name, if any. */
export function amendableColumn(
  { fields, fixed, review }: WriteAttachment,
  name: string,
): ColumnSpec | undefined {
  return review.approvals > 1 || fixed.includes(name) ? undefined : fields.find((each) => each.name === name);
}

/** Finds each field in any letter case. A name that would then be repeated is left for the gate to refuse. */
export function spellAsFiled(amendments: Amendments, { entry }: EntryView): Amendments {
  const spelt = Object.entries(amendments).map(([name, value]): [string, Json] => [
    findNamed(entry.affidavit.fields, name, (field) => field.name)?.name ?? name,
    value,
  ]);
  return new Map(spelt).size === spelt.length ? Object.fromEntries(spelt) : amendments;
}

/** A date picker turns `85` into `0085`. A stored date may have such a year, but a typed one is a slip. */
const SHORT_YEAR = /^\s*0?\d{1,3}-/;

function shortYearFaults(amendments: Amendments, { affidavit }: DocketEntry): Map<string, string> {
  const slips = affidavit.fields.filter(({ name, kind }) => {
    const given = amendments[name];
    return kind === 'date' && typeof given === 'string' && SHORT_YEAR.test(given);
  });
  return new Map(slips.map(({ name }) => [name, `${name} needs a year of four digits, such as 1985.`]));
}

function refuseAny(faults: string[]): undefined {
  if (faults.length > 0) throw new Refusal('amendment-invalid', faults.join(' '), { faults });
}

/** Holds a reviewer's corrections to the same types and listed values as the proposal. The executor checks the rest. */
export function checkAmendments(
  amendments: Amendments,
  entry: DocketEntry,
  facts: ActFacts,
): CheckedAmendments | undefined {
  const attachment = readAttachment(facts.attachment);
  const shortYears = shortYearFaults(amendments, entry);
  const faults = [...shortYears.values()];
  if (!attachment) return refuseAny(faults);
  const cells = new Map<string, Cell>(
    acceptedCells(entry, attachment).map((cell) => [cell.column.name, cell]),
  );
  const normalised = new Map<string, Json>();
  const corrected: Cell[] = [];
  for (const [name, given] of Object.entries(amendments)) {
    if (shortYears.has(name)) continue;
    const column = amendableColumn(attachment, name);
    const isRequired = entry.affidavit.fields.some((field) => field.name === name && field.isMandatory);
    if (!column) faults.push(`${name} cannot be corrected. Reject the write if it is wrong.`);
    else if (isRequired && (given === null || isSetNull(given))) faults.push(`${name} is required.`);
    else if (given === null) {
      cells.delete(name);
      if (attachment.operation === 'create') corrected.push({ column, value: null });
      normalised.set(name, null);
    } else {
      const value = givenValue(given, column);
      if (value instanceof UnfitValue) faults.push(`${name} ${value.message}.`);
      else if (attachment.masked.includes(name) && isStarred(value))
        faults.push(`${name} is given a mask. Give the real value.`);
      else {
        cells.set(name, { column, value });
        corrected.push({ column, value });
        normalised.set(name, value ?? SET_NULL);
      }
    }
  }
  const values = [...cells.values()];
  const broken = brokenList(attachment.listed, corrected);
  if (broken)
    faults.push(`${broken.column.name} must stay within the proposer's rows: ${showBriefly(broken.values)}.`);
  if (faults.length === 0 && values.length === 0)
    faults.push('That would leave nothing to write. Reject the write instead.');
  refuseAny(faults);
  const scope = { queue: facts.labels.queue, toolName: entry.toolName };
  return { amendments: Object.fromEntries(normalised), onceKeys: onceKeys(scope, attachment, values) };
}
