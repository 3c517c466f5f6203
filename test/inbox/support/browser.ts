import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { findChromium } from '../../support/local-servers.js';
import type { Need } from '../../support/needs.js';
import type { Shop } from './shop.js';

const executablePath = findChromium();

export const chromiumProgram: Need = {
  present: executablePath !== undefined,
  remedy: 'put chromium on PATH, or name it in COUNTERSIGN_TEST_CHROMIUM',
};

export const DESKTOP = { width: 1280, height: 860 };
export const PHONE = { width: 375, height: 740 };
export const PATIENCE = { timeout: 45_000 };

/** One browser for the suite. Every page fails its test on an outside request, a policy violation or an exception. */
export function launchBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  });
  afterAll(() => browser?.close());

  async function visitor(
    shop: Pick<Shop, 'origin'> & { issuer?: string },
    options: BrowserContextOptions = {},
  ) {
    const context = await browser.newContext({
      baseURL: shop.origin,
      viewport: DESKTOP,
      locale: 'en-GB',
      ...options,
    });
    context.setDefaultTimeout(PATIENCE.timeout);
    const faults: string[] = [];
    context.on('request', (request) => {
      // The browser draws its own date picker from a data: URL.
      if (
        ![`${shop.origin}/`, `${shop.issuer ?? shop.origin}/`, 'data:'].some((start) =>
          request.url().startsWith(start),
        )
      )
        faults.push(`requested ${request.url()}`);
    });
    context.on('weberror', (error) => faults.push(String(error.error())));
    await context.exposeFunction('reportViolation', (what: string) => faults.push(`violated ${what}`));
    await context.addInitScript(
      "addEventListener('securitypolicyviolation', (event) => reportViolation(event.violatedDirective))",
    );
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    return context.newPage();
  }

  /** Signed in, at the entry if one is given, and receiving live events. */
  async function reviewer(shop: Shop, name: string, entryId?: string, options?: BrowserContextOptions) {
    const page = await visitor(shop, options);
    await page.goto(`/sign-in#code=${await shop.link(name)}${entryId ? `&entry=${entryId}` : ''}`);
    await page.locator('[data-connection="live"]').waitFor();
    if (entryId) await card(page).waitFor();
    return page;
  }
  return { visitor, reviewer };
}

export const card = (page: Page) => page.getByRole('article');
export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const entries = (page: Page) => page.getByRole('list', { name: 'Entries' }).getByRole('link');
export const fieldRow = (page: Page, name: string) =>
  page.getByRole('row').filter({ has: page.getByRole('rowheader', { name, exact: true }) });

export const shows = (page: Page, text: string | RegExp) =>
  page.getByText(text).filter({ visible: true }).first().waitFor();

export const cardShows = (page: Page, text: string | RegExp) => card(page).getByText(text).first().waitFor();

export const expectEntries = (page: Page, count: number) =>
  expect.poll(() => entries(page).count(), PATIENCE).toBe(count);

export async function giveReason(page: Page, reason: string, confirm: string) {
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Reason').fill(reason);
  await dialog.getByRole('button', { name: confirm, exact: true }).click();
}

/** The bodies of the decisions that the page sends from now on. */
export function decisionsSent(page: Page) {
  const sent: Record<string, unknown>[] = [];
  page.on('request', (request) => request.url().endsWith('/decision') && sent.push(request.postDataJSON()));
  return sent;
}
