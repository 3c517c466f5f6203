import { isSetNull } from '../../codecs/json.js';
import type { Json } from '../../common/json.js';
import { inStep, splitFrom } from '../../contract/declared-write.js';
import type { Field } from '../../protocol/affidavit.js';
import { isCleared } from '../../protocol/affidavit.js';
import { acceptedState, multiPartyOf } from '../../protocol/entry.js';
import type { Source, Tag } from '../../protocol/provenance.js';
import { type FiledStep, ruleOf, type WriteAttachment } from '../attachment.js';
import { labelsOfField } from '../labels/named-row.js';
import { type Executed, outcomeOf } from '../outcome.js';
import { kindOf } from '../rows/affidavit.js';
import type { ColumnSpec } from '../values/column-spec.js';
import { isAmendable } from './amendments.js';
import type { FieldView } from './review-view.js';

type Wording = readonly [label: string, explanation: string];

const WORDING: Record<Source, Wording> = {
  UserStated: ['Stated by a person', 'A person gave this value.'],
  External: ['From a record', 'It was read from a system of record.'],
  Computed: ['Computed', 'A fixed rule produced it.'],
  Conversation: ["In the user's words", "It appears in the user's own message."],
  Inferred: ['Unverified', "Nothing vouches for this value: it is the agent's word alone."],
  Default: ['Default', 'It is a default that no one chose.'],
  Empty: ['Unknown', 'Nothing is known of where it came from.'],
};

// The protocol fixes the wording of these notes, and a tag names its person nowhere else.
const PERSON_IN_NOTE = /^(?:Amended by (.+)|Prefilled from the amendment (.+) carried) on Docket entry /;

const UNVOUCHED: readonly Source[] = ['Inferred', 'Default', 'Empty'];

/** The part of a declared write that a field belongs to. */
interface Declared {
  readonly attachment: WriteAttachment;
  readonly step: FiledStep;
  readonly column: ColumnSpec;
}

function wordingOf({ source, note, binding }: Tag, declared: Declared | null): Wording {
  const [label, general] = WORDING[source];
  if (binding?.kind === 'reviewer-act') {
    const [, amender, lateAmender] = PERSON_IN_NOTE.exec(note ?? '') ?? [];
    return ['Corrected by a reviewer', `${amender ?? lateAmender ?? 'A reviewer'} typed this value.`];
  }
  if (!declared) return [label, note ? `${general} ${note}` : general];
  const {
    attachment,
    step,
    column: { name },
  } = declared;
  if (attachment.undoes !== null)
    return ruleOf(step, name).relative
      ? ['Reversed', 'It is the opposite of what the write that this undoes added.']
      : ['Restored', 'It is what the row held before the write that this undoes.'];
  if (binding?.kind === 'external-ref' && binding.ref.system === 'docket')
    return ['Corrected by a reviewer', 'A reviewer typed this value on the entry that this one replaces.'];
  if (source === 'Computed') return ['Set by a rule', `${note}.`];
  if (binding?.kind === 'external-ref')
    return step.sources.some(({ field }) => field === name)
      ? ['Looked up', `The gateway read it from ${binding.ref.recordId}, as the contract directs.`]
      : [
          'Cited',
          `It is stored in ${binding.ref.recordId}. The agent chose the row: check that it is the right one.`,
        ];
  if (source === 'Inferred' && step.many?.query)
    return [label, "The agent's own query worked these out. Nothing else vouches for them."];
  const lookedUp = step.sources.find(({ match }) => match.some(({ column }) => column.name === name));
  return lookedUp && source === 'Inferred'
    ? ['Chosen by the agent', `The agent chose it, and ${lookedUp.field} was looked up by it.`]
    : [label, general];
}

function filledIn({ step, column }: Declared): string | null {
  const { now, from } = ruleOf(step, column.name);
  const [name, taken] = splitFrom(from ?? '');
  return now ? 'The time at which it runs' : from === undefined ? null : `${taken} of step ${name}`;
}

function fieldView(view: Executed, filed: Field, declared: Declared | null): FieldView {
  const { entry } = view;
  const { name } = filed;
  const { attachment, step, column } = declared ?? {};
  const field = acceptedState(entry).fields.find((each) => each.name === name);
  const tag = (field ?? filed).provenance.current;
  const cleared = !field || isCleared(field);
  const [gradeLabel, explanation] = cleared
    ? ['Left out by a reviewer', 'This field is not written.']
    : wordingOf(tag, declared);
  const filled = declared && filledIn(declared);
  const result = filled === null ? undefined : outcomeOf(view)?.filled?.[name];
  const plain = (value: Json): Json =>
    filled !== null ? (result ?? null) : step?.many || (step && isSetNull(value)) ? null : value;
  const citations = (attachment?.steps ?? []).flatMap((each) =>
    each.citations.map((citation) => ({ each, citation })),
  );
  const labels = labelsOfField(step?.notes, column?.name);
  const rule = declared ? ruleOf(declared.step, declared.column.name) : {};
  return {
    name,
    column: column?.name ?? name,
    kind: column ? kindOf(column) : filed.kind,
    before: filed.previousValue,
    after: plain(field?.value ?? null),
    proposed: plain(filed.value),
    cleared,
    grade: tag.source,
    gradeLabel,
    explanation,
    vouchedFor: cleared || !UNVOUCHED.includes(tag.source),
    confidence: tag.confidence,
    citations:
      cleared || tag.binding?.kind === 'reviewer-act'
        ? []
        : citations.flatMap(({ each, citation }, index) =>
            each === step && citation.speaksFor.some((voucher) => voucher.field === column?.name)
              ? [index]
              : [],
          ),
    beforeLabel: labels.before,
    afterLabel: cleared || tag.binding?.kind === 'reviewer-act' ? null : labels.after,
    relative: rule.relative === true,
    filled: result === undefined ? filled : null,
    bounds: rule.bounds ?? null,
    required: filed.isMandatory,
    amendable: declared
      ? isAmendable(declared.attachment, declared.step, declared.column.name)
      : !multiPartyOf(entry),
    type: column ? { ...column.type, nullable: column.nullable, currency: column.currency } : null,
  };
}

export const hostFieldViews = (view: Executed): FieldView[] =>
  view.entry.affidavit.fields.map((field) => fieldView(view, field, null));

export function fieldViews(view: Executed, attachment: WriteAttachment, step: FiledStep): FieldView[] {
  return step.fields.flatMap((column) => {
    const field = view.entry.affidavit.fields.find(({ name }) => name === inStep(step.name, column.name));
    return field ? fieldView(view, field, { attachment, step, column }) : [];
  });
}
