import { isSetNull } from '../../codecs/json.js';
import type { Json } from '../../common/json.js';
import type { Field } from '../../protocol/affidavit.js';
import { acceptedState, type DocketEntry, multiPartyOf } from '../../protocol/entry.js';
import type { Source, Tag } from '../../protocol/provenance.js';
import { isCleared, type WriteAttachment } from '../attachment.js';
import { amendableColumn } from './amendments.js';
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

function wordingOf(
  { source, note, binding }: Tag,
  name: string,
  attachment: WriteAttachment | null,
): Wording {
  const [label, general] = WORDING[source];
  if (binding?.kind === 'reviewer-act') {
    const [, amender, lateAmender] = PERSON_IN_NOTE.exec(note ?? '') ?? [];
    return ['Corrected by a reviewer', `${amender ?? lateAmender ?? 'A reviewer'} typed this value.`];
  }
  if (!attachment) return [label, note ? `${general} ${note}` : general];
  if (attachment.undoes !== null)
    return ['Restored', 'It is what the row held before the write that this undoes.'];
  if (source === 'Computed') return ['Set by a rule', `${note}.`];
  if (binding?.kind === 'external-ref')
    return attachment.sources.some(({ field }) => field === name)
      ? ['Looked up', `The gateway read it from ${binding.ref.recordId}, as the contract directs.`]
      : [
          'Cited',
          `It is stored in ${binding.ref.recordId}. The agent chose the row: check that it is the right one.`,
        ];
  const lookedUp = attachment.sources.find(({ match }) => match.some(({ column }) => column.name === name));
  return lookedUp && source === 'Inferred'
    ? ['Chosen by the agent', `The agent chose it, and ${lookedUp.field} was looked up by it.`]
    : [label, general];
}

export function fieldViews(entry: DocketEntry, attachment: WriteAttachment | null): FieldView[] {
  if (attachment?.operation === 'delete') return [];
  const accepted = new Map(acceptedState(entry).fields.map((field) => [field.name, field]));
  const plain = (value: Json): Json => (attachment && isSetNull(value) ? null : value);
  return entry.affidavit.fields.map((filed: Field): FieldView => {
    const { name } = filed;
    const field = accepted.get(name);
    const tag = (field ?? filed).provenance.current;
    const cleared = !field || isCleared(field);
    const [gradeLabel, explanation] = cleared
      ? ['Left out by a reviewer', 'This field is not written.']
      : wordingOf(tag, name, attachment);
    const column = attachment?.fields.find((each) => each.name === name);
    return {
      name,
      kind: filed.kind,
      before: filed.previousValue,
      after: plain(field?.value ?? null),
      proposed: plain(filed.value),
      cleared,
      grade: tag.source,
      gradeLabel,
      explanation,
      vouchedFor: cleared || !UNVOUCHED.includes(tag.source),
      confidence: tag.confidence,
      citations: (attachment?.citations ?? []).flatMap(({ speaksFor }, index) =>
        speaksFor.some((each) => each.field === name) ? [index] : [],
      ),
      required: filed.isMandatory,
      amendable: attachment ? amendableColumn(attachment, name) !== undefined : !multiPartyOf(entry),
      type: column ? { ...column.type, nullable: column.nullable, currency: column.currency } : null,
    };
  });
}
