import { MOST_ROWS } from '../../contract/declared-write.js';
import type { Storage } from '../../stores/storage.js';
import { type Now, nowOf } from '../../writes/review/now.js';
import { ReviewError } from '../../writes/review/review-error.js';
import type { ReviewView } from '../../writes/review/review-view.js';
import type { Reviews, Viewer } from '../../writes/review/reviews.js';
import { rowsCsv, stepWithRows } from '../../writes/review/rows-csv.js';
import type { RowsPage, RowsQuery } from '../../writes/review/set-view.js';
import { renderCard } from './card.js';
import { rowsTable } from './rows.js';
import { askGateway } from './running-gateway.js';
import type { FirstRows } from './steps.js';
import { asViewer, type ReviewFlags } from './with-reviews.js';

const FIRST_ROWS = 10;

function usageOf(act: string, { fields, steps }: ReviewView): string {
  if (act === 'reject' || act === 'withdraw') return ' --reason TEXT';
  if (act !== 'approve') return '';
  const inRows = steps.some((step) => step.many && step.fields.some(({ amendable }) => amendable));
  return [
    fields.some(({ amendable }) => amendable) && ' [--amend FIELD=VALUE]',
    inRows && ' [--amend FIELD@ROW=VALUE]',
    steps.length === 1 && steps[0]?.many && ' [--leave-out ROWS]',
  ]
    .filter(Boolean)
    .join('');
}

function nextSteps(view: ReviewView, now: Now | undefined): string[] {
  const acts: string[] = view.actions.filter(({ denied }) => denied === null).map(({ act }) => act);
  const isStale = now?.staleCount || view.outcome?.staleCount || view.outcome?.changes.length;
  if (isStale && !view.links.supersededBy && !view.links.undoes) acts.push('refile');
  return acts.map((act) => `  countersign docket ${act} ${view.entryId} --token TOKEN${usageOf(act, view)}`);
}

export async function firstRowsOf(reviews: Reviews, viewer: Viewer, view: ReviewView): Promise<FirstRows> {
  const pages = new Map<string | null, RowsPage>();
  for (const { name, many } of view.steps)
    if (many)
      pages.set(
        name,
        await reviews.rows(viewer, view.entryId, { step: name ?? undefined, limit: FIRST_ROWS }),
      );
  return pages;
}

async function askNow(storage: Storage, token: string, { entryId }: ReviewView): Promise<Now | null> {
  return askGateway<Now>(storage, token, 'GET', `entries/${entryId}/now`).catch((error: unknown) =>
    error instanceof ReviewError ? null : Promise.reject(error),
  );
}

export function show(entryId: string, flags: ReviewFlags): Promise<void> {
  return asViewer(flags, async (reviews, viewer, storage) => {
    const view = await reviews.get(viewer, entryId);
    const isWaiting = view.status === 'pending' && view.steps.length > 0;
    const asked = isWaiting && flags.token ? await askNow(storage, flags.token, view) : null;
    const others = isWaiting && !asked ? await reviews.othersWaiting(viewer, entryId) : null;
    const now = asked ?? (others ? nowOf(null, others) : undefined);
    const steps = nextSteps(view, now);
    const card = renderCard(view, { now, firstRows: await firstRowsOf(reviews, viewer, view) });
    return {
      json: { ...view, now },
      text: [card, ...(steps.length > 0 ? ['', 'A reviewer can run:', ...steps] : [])].join('\n'),
    };
  });
}

export function rows(entryId: string, flags: ReviewFlags & RowsQuery & { csv?: boolean }): Promise<void> {
  return asViewer(flags, async (reviews, viewer) => {
    const { step: name, search, only, offset = 0, limit = flags.csv ? MOST_ROWS : undefined } = flags;
    const page = await reviews.rows(viewer, entryId, { step: name, search, only, offset, limit });
    const step = stepWithRows(await reviews.get(viewer, entryId), name);
    // The line end that is printed after it completes the last CRLF.
    if (flags.csv) return { json: page, text: rowsCsv(step, page.rows).slice(0, -1) };
    const end = offset + page.rows.length;
    const more = end < page.total ? `\nThere are ${page.total - end} more: add --offset ${end}` : '';
    return {
      json: page,
      text: page.rows.length === 0 ? 'No row matches.' : rowsTable(step, page.rows) + more,
    };
  });
}
