// Opening a card in Chromium, from the click in the queue until its values are drawn.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { openSession } from '../dist/gateway/open-session.js';
import { openRuntime } from '../dist/gateway/runtime.js';
import { createDatabase, onPostgres } from '../test/support/databases.js';
import { findChromium, startPostgres } from '../test/support/local-servers.js';
import { startServe } from '../test/support/serve.js';
import { type Comparison, formatMs, median } from './measure.js';

const ROUNDS = 7;
const fixture = (name: string) => join(import.meta.dirname, '..', 'test', 'inbox', 'fixtures', name);
const contract = fixture('store.yml');

/** Each card is opened once, by a server that has not seen it, so nothing of it is cached. */
async function fileCards(db: string, docket: string) {
  const runtime = await openRuntime({ contract, db, docket });
  const session = openSession(runtime, { principal: 'support' });
  const propose = async (write: string, input: object) => {
    const { data, text } = await session.call(write, { reason: 'To be timed.', ...input });
    if (!data?.entryId) throw new Error(text);
    return String(data.entryId);
  };
  const rounds = [];
  for (let round = 0; round <= ROUNDS; round++)
    rounds.push({
      one: await propose('update_customer_address', { key: { id: 1 }, values: { city: `Town ${round}` } }),
      many: await propose('tidy_phone_numbers', {
        from_query: `SELECT id, '+${round}' || phone AS phone FROM customers`,
      }),
    });
  const code = await runtime.storage.signIns.createLink({ name: 'dana', tenant: 'default' });
  await runtime.close();
  return { rounds, code };
}

async function timeOpening(page: Page, entryId: string, selector: string) {
  const checked = page.waitForResponse(`**/${entryId}/now`);
  const ms = await page.evaluate<number>(`new Promise((resolve) => {
    const start = performance.now();
    new MutationObserver((_, observer) => {
      if (!document.querySelector('${selector}')) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    }).observe(document.body, { subtree: true, childList: true });
    document.querySelector('a[href^="/entries/${entryId}"]').click();
  })`);
  await checked;
  await page.getByRole('link', { name: 'Back to the queue' }).click();
  return ms;
}

async function compare(page: Page, store: string, db: string, docket: string): Promise<Comparison> {
  const { rounds, code } = await fileCards(db, docket);
  const server = await startServe(['--contract', contract, '--db', db, '--docket', docket]);
  try {
    await page.goto(`${server.origin}/sign-in#code=${code}`);
    await page.locator('[data-connection="live"]').waitFor();
    const samples = { one: [] as number[], many: [] as number[] };
    for (const round of rounds) {
      await page.locator(`a[href^="/entries/${round.one}"]`).waitFor();
      samples.one.push(await timeOpening(page, round.one, '.card .changes'));
      samples.many.push(await timeOpening(page, round.many, '.card .rows tbody tr'));
    }
    const [one, many] = [median(samples.one.slice(1)), median(samples.many.slice(1))];
    return {
      name: `Opening a card of 10,000 rows, ${store} Docket`,
      ours: formatMs(many),
      baseline: `${formatMs(one)} for one row`,
      target: `at most 3 times: ${(many / one).toFixed(2)}`,
      met: many <= 3 * one,
    };
  } finally {
    await server.stop();
  }
}

export default async function (): Promise<Comparison[]> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('put chromium on PATH, or name it in COUNTERSIGN_TEST_CHROMIUM');
  const folder = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  const postgres = await startPostgres();
  try {
    const db = await createDatabase(postgres.url);
    await onPostgres(db, readFileSync(fixture('store.sql'), 'utf8'));
    const dockets = {
      SQLite: `sqlite:${join(folder, 'docket.sqlite')}`,
      PostgreSQL: await createDatabase(postgres.url),
    };
    const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
    try {
      const comparisons: Comparison[] = [];
      // At this width the page opens no card by itself.
      const page = await browser.newPage({ viewport: { width: 850, height: 900 } });
      for (const [store, docket] of Object.entries(dockets))
        comparisons.push(await compare(page, store, db, docket));
      return comparisons;
    } finally {
      await browser.close();
    }
  } finally {
    await postgres.stop();
    rmSync(folder, { recursive: true });
  }
}
