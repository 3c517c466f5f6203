// With COUNTERSIGN_TEST_SCREENSHOTS=FOLDER, it also saves a picture of every view.
import { join } from 'node:path';
import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { describeWith, projectRoot } from '../support/needs.js';
import { postgresServer } from '../support/servers.js';
import { approveButton, untilEnabled } from './support/accidents.js';
import {
  button,
  cardShows,
  chromiumProgram,
  DESKTOP,
  expectEntries,
  launchBrowser,
  PHONE,
  shows,
} from './support/browser.js';
import { ACCOUNT_CHANGE, serveShop } from './support/shop.js';
import { movingAna, ORDER, serveStore, tidying } from './support/store.js';

const pictures = process.env.COUNTERSIGN_TEST_SCREENSHOTS;
const LOOKS = [
  { size: 'desktop', viewport: DESKTOP, colorScheme: 'light' },
  { size: 'desktop', viewport: DESKTOP, colorScheme: 'dark' },
  { size: 'phone', viewport: PHONE, colorScheme: 'light' },
  { size: 'phone', viewport: PHONE, colorScheme: 'dark' },
] as const;

const SIDEWAYS_SCROLL = `[...document.querySelectorAll('html, main, .card, .entry-list, dialog')]
  .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className || box.tagName)`;

async function inspect(page: Page, view: string, subject = 'main') {
  await page.evaluate(`window.axe || void (0, function () { ${axe.source} })()`);
  for (const { size, viewport, colorScheme } of LOOKS) {
    const name = `${view}-${size}-${colorScheme}`;
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    await page.locator(subject).evaluate((element) => element.scrollIntoView({ block: 'nearest' }));
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      );
    expect.soft(serious, name).toEqual([]);
    expect.soft(await page.evaluate(SIDEWAYS_SCROLL), name).toEqual([]);
    if (pictures) await page.screenshot({ path: join(pictures, `${name}.png`) });
  }
  await page.setViewportSize(DESKTOP);
}

describeWith([chromiumProgram], 'every view, at both widths, in light and dark', () => {
  const openShop = serveShop();
  const { visitor, reviewer } = launchBrowser();

  it('passes axe in the queue', async () => {
    const shop = await openShop();
    const move = await shop.proposeMove(1);
    await shop.propose('refund_order', { values: { order_id: 105 }, reason: 'The parcel never arrived.' });
    const deletion = await shop.propose('delete_customer', { key: { id: 42 } });
    await shop.propose('change_account', { key: { id: 7 }, values: { plan: 'plus' } });
    await shop.decideAs('omar', deletion, { decision: 'approve' });
    const page = await reviewer(shop, 'dana', move, { viewport: { width: 1280, height: 950 } });
    await expectEntries(page, 4);
    await page.getByRole('link', { name: 'Queue 4' }).waitFor();
    await untilEnabled(approveButton(page));
    await inspect(page, 'card');
    await button(page, 'Reject').click();
    await inspect(page, 'reject');
    await page.keyboard.press('Escape');
    await page.getByRole('link', { name: 'Refund order' }).click();
    await cardShows(page, 'did not apply');
    await inspect(page, 'create');
    await page.getByRole('link', { name: 'Delete customer' }).click();
    await cardShows(page, '1 of 2 approvals');
    await inspect(page, 'delete');
    await page.getByRole('link', { name: 'Queue' }).click();
    await inspect(page, 'queue');
    await page.getByLabel('Select all').check();
    await button(page, 'Dates').click();
    await inspect(page, 'selected');
    await button(page, 'Decide together').click();
    await inspect(page, 'together');
    await page.goto(`/entries/${move}`);
    await page.route('**/decision', (route) => route.fulfill({ status: 502 }));
    await button(page, 'Approve').click();
    await page.getByRole('link', { name: 'Refund order' }).click();
    await shows(page, 'The entry is still waiting');
    await inspect(page, 'notice');
  });

  it('passes axe while correcting, and once decided', async () => {
    const shop = await openShop();
    const values = { ...ACCOUNT_CHANGE, note: `Prefers\u200B phone ${'x'.repeat(120)} ` };
    const entryId = await shop.propose('change_account', { key: { id: 1 }, values });
    const page = await reviewer(shop, 'dana', entryId);
    await button(page, 'Correct').click();
    await page.getByLabel('points', { exact: true }).fill('2.5');
    await button(page, 'Approve with 1 correction').click();
    await cardShows(page, 'must be a whole number');
    await inspect(page, 'correcting');
    await shop.decideAs('omar', entryId, { decision: 'approve', amendments: { plan: 'business' } });
    await cardShows(page, 'while you had it open');
    await inspect(page, 'overtaken');
    await shop.decideAs('omar', await shop.proposeMove(2), { decision: 'reject', reason: 'A gift.' });
    await page.goto(`/entries/${entryId}?in=history`);
    await expectEntries(page, 2);
    await cardShows(page, 'The write was applied.');
    await inspect(page, 'history');
    await page.getByRole('link', { name: 'History', exact: true }).click();
    await page.getByLabel('Search').fill('ines braga');
    await expectEntries(page, 1);
    await inspect(page, 'search');
  });

  it('passes axe on the other pages', async () => {
    const shop = await openShop();
    const stranger = await visitor(shop);
    await stranger.goto('/entries/any');
    await shows(stranger, 'With a token');
    await inspect(stranger, 'sign-in');
    for (const columns of ['name, city', 'email', 'nothing'])
      await shop.rows(`SELECT ${columns}\nFROM customers WHERE id < 4`);
    const page = await reviewer(shop, 'dana');
    await shows(page, 'Nothing is waiting');
    await inspect(page, 'empty');
    await page.goto('/log');
    await shows(page, 'blocked-column');
    await inspect(page, 'log');
    await shop.decideAs('omar', await shop.proposeMove(1), { decision: 'reject', reason: 'Not hers.' });
    await page.goto('/summary');
    await shows(page, '1 rejected');
    await inspect(page, 'summary');
    await page.goto('/contract');
    await shows(page, 'Writes');
    await inspect(page, 'contract');
    await page.getByLabel('Metric to centre on').selectOption('order_count');
    await inspect(page, 'graph', '.graph');
  });

  it('keeps a chosen theme', async () => {
    const page = await reviewer(await openShop(), 'dana');
    const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
    const light = await background();
    await button(page, 'Switch between light and dark').click();
    await page.reload();
    await shows(page, 'Nothing is waiting');
    expect(await background()).not.toBe(light);
  });
});

describeWith(
  [chromiumProgram, postgresServer],
  'the cards of sets, at both widths, in light and dark',
  () => {
    const { openStore, behindItsBack } = serveStore();
    const { reviewer } = launchBrowser();

    it('passes axe, and gives the picture for the README', async () => {
      const store = await openStore();
      await behindItsBack("UPDATE customers SET phone = '912 345 678 or 679' WHERE id = 214");
      const set = await store.propose('tidy_phone_numbers', tidying(2, 501));
      const order = await store.propose('place_order', ORDER);
      const misplaced = await store.propose('update_customer_address', movingAna(105));
      const page = await reviewer(store, 'dana', set, { viewport: { width: 1280, height: 950 } });
      await page.getByRole('link', { name: 'Queue 3' }).waitFor();
      await cardShows(page, '(id 214)');
      await untilEnabled(approveButton(page));
      if (process.env.MODE === 'readme')
        await page.screenshot({ path: join(projectRoot, 'docs', 'images', 'inbox.png') });
      await inspect(page, 'set');
      await button(page, 'Correct').click();
      await button(page, 'Edit row 1').click();
      await page.getByLabel('phone in row 1', { exact: true }).fill('+34600100200');
      await page.getByLabel('Leave out row 2', { exact: true }).check();
      await inspect(page, 'set-correcting', '.editor');
      await behindItsBack('UPDATE products SET discontinued_at = now() WHERE id = 3');
      await page.goto(`/entries/${order}`);
      await cardShows(page, 'since this was proposed');
      await inspect(page, 'steps');
      await page.goto(`/entries/${misplaced}`);
      await cardShows(page, 'Bruno Costa');
      await inspect(page, 'misplaced');
    });

    it('passes axe on the contract, as a role sees it', async () => {
      const page = await reviewer(await openStore(), 'dana');
      await page.goto('/contract');
      await shows(page, /email masked/);
      await page.getByLabel('View as').selectOption('The role manager');
      await page.getByText(/email masked/).waitFor({ state: 'detached' });
      await inspect(page, 'view-as');
    });
  },
);
