// One statement, from its first request to its last page or its cancellation.
import { keepDigits } from '../../common/exact-json.js';
import type { Json } from '../../common/json.js';
import { withDeadline } from '../deadline.js';
import type { CallOptions, ReadResult } from '../engine.js';
import { EngineError } from '../engine-error.js';
import { CANCEL_TIMEOUT_MS, type Caps, wireLimit } from '../limits.js';
import { RowCollector } from '../row-collector.js';
import { type TrinoFailure, trinoError } from './errors.js';
import type { Exchange, TrinoLink } from './link.js';
import { decoderFor, resultColumn, type TrinoColumn } from './values.js';

interface Page {
  readonly id: string;
  readonly nextUri?: string;
  readonly columns?: readonly TrinoColumn[];
  readonly data?: readonly (readonly Json[])[];
  readonly error?: TrinoFailure;
}

/** A server fills a page up to its own size, whatever we mean to keep of it. */
const LARGEST_PAGE = 32 * 2 ** 20;

export const runStatement = (
  link: TrinoLink,
  sql: string,
  options: CallOptions & Caps,
): Promise<ReadResult> => withDeadline(options, ({ signal }) => readPages(link, sql, options, signal));

async function readPages(
  link: TrinoLink,
  sql: string,
  options: CallOptions & Caps,
  signal: AbortSignal,
): Promise<ReadResult> {
  const mostBytes = wireLimit(options) + LARGEST_PAGE;
  const fetchPage = async (exchange: Omit<Exchange, 'signal' | 'mostBytes'>): Promise<Page | null> =>
    parsePage(await link.send({ ...exchange, signal, mostBytes }));
  const collector = new RowCollector(options);
  let columns: readonly TrinoColumn[] = [];
  let next: string | null = null;
  try {
    // Trino starts a query only when its first link is followed, so one that is dropped here never runs.
    const headers = {
      ...(options.principal && { 'X-Trino-Client-Info': encodeURIComponent(options.principal) }),
    };
    let page = await fetchPage({ method: 'POST', path: '/v1/statement', body: sql, headers });
    while (page) {
      next = page.nextUri ? pathOf(page.nextUri) : null;
      if (page.error) throw trinoError(page.error);
      columns = page.columns ?? columns;
      collect(collector, columns, page.data ?? []);
      if (next === null || collector.cutBy) break;
      page = await fetchPage({ method: 'GET', path: next });
    }
    if (!page) collector.offer(() => null);
    return { columns: columns.map(resultColumn), rows: collector.rows, cutBy: collector.cutBy };
  } finally {
    if (next !== null) await cancel(link, next);
  }
}

function parsePage(text: string | null): Page | null {
  if (text === null) return null;
  try {
    // A BIGINT is a JSON number, and a float holds 15 digits of one for sure.
    const page = JSON.parse(/\d{16}/.test(text) ? keepDigits(text) : text);
    if (typeof page.id === 'string') return page;
  } catch {}
  throw new EngineError('connection', "The server's answer is not one of Trino's.");
}

/** The link's host is left out: behind a proxy it is wrong, and the password must go to no other. */
function pathOf(link: string): string {
  const { pathname, search } = new URL(link);
  return pathname + search;
}

function collect(
  collector: RowCollector,
  columns: readonly TrinoColumn[],
  rows: NonNullable<Page['data']>,
): void {
  const decoders = rows.length > 0 ? columns.map(({ typeSignature }) => decoderFor(typeSignature)) : [];
  for (const row of rows)
    if (!collector.offer(() => decoders.map((decode, index) => decode(row[index] ?? null)))) return;
}

/** If this fails, the server gives the query up by itself once no one asks for its pages. */
async function cancel(link: TrinoLink, path: string): Promise<void> {
  const signal = AbortSignal.timeout(CANCEL_TIMEOUT_MS);
  await link.send({ method: 'DELETE', path, signal, mostBytes: LARGEST_PAGE }).catch(() => {});
}
