import type { EntryView, FilingOptions } from '../../gate/requests.js';
import { prefilledFields } from '../../protocol/amendments.js';
import { readAttachment } from '../attachment.js';
import { askPeople } from '../filing.js';
import { likenessOf } from '../likeness.js';
import { onceKeys } from '../once-keys.js';
import { type Annexes, loadSteps } from '../rows/accepted.js';
import { ReviewError } from './review-error.js';

const NOT_READ_AGAIN = 'The "before" values are those of the first filing, and were not read again.';

/** How an expired entry is filed again with only the Docket at hand. A person is always asked. */
export async function resubmissionOf(
  annexes: Annexes,
  { entry, card, labels, attachment: stored }: EntryView,
): Promise<FilingOptions> {
  if (entry.blocked)
    throw new ReviewError(
      'decision-not-pending',
      'A blocked entry can be resubmitted only by the host that filed it.',
    );
  const { affidavit } = entry;
  const attachment = readAttachment(stored);
  const caution = attachment
    ? `${NOT_READ_AGAIN} If the row has changed since, nothing is written.`
    : NOT_READ_AGAIN;
  const shared = {
    operationLabel: card.hostOperation,
    previousValues: Object.fromEntries(affidavit.fields.map((field) => [field.name, field.previousValue])),
    warnings: [...new Set([...(card.warnings ?? []), ...(affidavit.entityId === null ? [] : [caution])])],
  };
  if (!attachment) return shared;
  const prefilled = new Map(prefilledFields(entry).map((field) => [field.name, field]));
  const fields = affidavit.fields.map((field) => ({ ...field, ...prefilled.get(field.name) }));
  const steps = await loadSteps(annexes, { ...entry, affidavit: { ...affidavit, fields } }, attachment);
  return {
    ...shared,
    labels: { likeness: likenessOf(labels.queue, steps) },
    policies: [askPeople(attachment, '')],
    onceKeys: onceKeys({ queue: labels.queue, toolName: entry.toolName }, attachment.oncePer, steps),
  };
}
