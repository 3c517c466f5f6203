import type { Outcome } from '../../docket/search/search.js';
import type { ReviewView } from '../../writes/review/review-view.js';
import type { ReviewQuery } from '../../writes/review/reviews.js';
import { printable, table } from '../terminal.js';
import { changeOf, stateOf } from './card.js';
import { asViewer, type ReviewFlags } from './with-reviews.js';
import { fieldValue } from './words.js';

interface ListFlags extends ReviewFlags, Omit<ReviewQuery, 'search'> {
  readonly search?: string;
  readonly outcome?: Outcome;
  readonly from?: string;
  readonly to?: string;
}

const LONGEST_VALUES = 48;

function valuesOf({ fields }: ReviewView): string {
  const known = fields.filter(({ cleared, filled }) => !cleared && filled === null);
  const pairs = known.map((field) => `${field.column} = ${fieldValue(field, field.after, field.afterLabel)}`);
  const text = [...pairs.join(', ').slice(0, 2 * LONGEST_VALUES + 2)];
  return text.length > LONGEST_VALUES ? `${text.slice(0, LONGEST_VALUES - 1).join('')}…` : text.join('');
}

export function list(flags: ListFlags): Promise<void> {
  const search = { text: flags.search, outcome: flags.outcome, filedFrom: flags.from, filedBefore: flags.to };
  const isNarrowed = [...Object.values(search), flags.write, flags.proposer].some(Boolean);
  return asViewer(flags, async (reviews, viewer) => {
    const page = await reviews.list(viewer, { ...flags, search });
    const now = new Date();
    const rows = page.items.map((view) => [
      view.entryId,
      stateOf(view, now),
      view.write,
      changeOf(view),
      valuesOf(view),
      view.proposer ?? '',
    ]);
    const text =
      rows.length === 0
        ? printable(
            `There are no ${flags.status ? `${flags.status} ` : ''}entries ${isNarrowed ? 'that match ' : ''}for the tenant "${viewer.tenant}".`,
          )
        : table(['ENTRY', 'STATUS', 'WRITE', 'CHANGE', 'VALUES', 'PROPOSER'], rows);
    return { json: page, text: page.more ? `${text}\nThere are more: add --cursor ${page.cursor}` : text };
  });
}
