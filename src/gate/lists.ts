import type { Docket, Filter, Scope, Slice } from '../docket/docket.js';
import type { DocketRow } from '../docket/row.js';
import { scan } from '../docket/search/scan.js';
import type { Search } from '../docket/search/search.js';
import { Refusal } from '../protocol/refusal.js';
import { readCursor, writeCursor } from './cursor.js';
import { deliverCard } from './delivery.js';
import { checkFilter } from './input/context.js';
import { checkSearch } from './input/search.js';
import { checkCount, demand } from './input/values.js';
import type { EntryView, ListRequest, Page, PageRequest } from './requests.js';
import { viewOf } from './rows.js';
import type { Call } from './wiring.js';

const MAX_PAGE = 1000;
const EXPORT_PAGE = 200;

/** One page of the rows of several filters, each after the last, behind one cursor. */
export async function pageOf(
  { wiring, now }: Call,
  filters: readonly Filter[],
  request: ListRequest,
): Promise<Page> {
  const parts = filters.map(checkFilter);
  const limit = Math.min(checkCount(request.limit, 'limit'), MAX_PAGE);
  const { newestFirst = false } = request;
  const search = checkSearch(request.search ?? {});
  const list = { parts, newestFirst, ...(search && { search }) };
  const cursor = request.cursor ?? null;
  const start = cursor === null ? null : readCursor(list, cursor);

  // One row past the page tells whether there are more.
  const found: { readonly part: number; readonly row: DocketRow }[] = [];
  for (const [part, filter] of parts.entries()) {
    if (part < (start?.part ?? 0) || found.length > limit) continue;
    const after = part === start?.part ? start.after : undefined;
    const slice = { limit: limit + 1 - found.length, newestFirst, after };
    const rows = await (search
      ? searchIn(wiring.docket, filter, search, slice, now)
      : wiring.docket.list(filter, slice, now));
    found.push(...rows.map((row) => ({ part, row })));
  }
  const last = found.length > limit ? found[limit - 1] : undefined;
  return {
    items: found.slice(0, limit).map(({ row }) => viewOf(row, now)),
    cursor: last ? writeCursor(list, { part: last.part, after: last.row.sequence }) : null,
    more: last !== undefined,
  };
}

function searchIn(
  docket: Docket,
  filter: Filter,
  search: Search,
  slice: Slice,
  now: Date,
): Promise<readonly DocketRow[]> {
  demand(filter.tenantId !== undefined, 'A search names its tenant.');
  return docket.search?.(filter, search, slice, now) ?? scan(docket, filter, search, slice, now);
}

export async function rehydrate(
  call: Call,
  { tenantId, conversationId }: Scope,
  request: PageRequest,
): Promise<Page> {
  if (call.wiring.sessions === false)
    throw new Refusal(
      'wireup-invalid',
      'This gate was built with sessions: false, so it has nothing to rehydrate.',
    );
  const scope = { tenantId, conversationId };
  const page = await pageOf(
    call,
    [
      { ...scope, status: 'pending' },
      { ...scope, unexecuted: true },
    ],
    { limit: request.limit, cursor: request.cursor },
  );
  for (const view of page.items) await deliverCard(call, view);
  return page;
}

export async function* exportEntries(call: Call, filter: Filter): AsyncGenerator<EntryView> {
  let cursor: string | null = null;
  do {
    const page: Page = await pageOf(call, [filter], { limit: EXPORT_PAGE, cursor });
    yield* page.items;
    cursor = page.cursor;
  } while (cursor !== null);
}
