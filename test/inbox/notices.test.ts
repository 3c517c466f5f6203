import type { Page, Route } from 'playwright-core';
import { expect, it } from 'vitest';
import { describeWith } from '../support/needs.js';
import {
  button,
  cardShows,
  chromiumProgram,
  entries,
  expectEntries,
  giveReason,
  launchBrowser,
  PATIENCE,
  shows,
} from './support/browser.js';
import { serveShop } from './support/shop.js';

const notice = (page: Page, text: string | RegExp) =>
  page.locator('.notices').getByRole('alert').filter({ hasText: text });

const expectNothingKept = (page: Page) =>
  expect
    .poll(() => page.evaluate('Object.keys(localStorage).sort()'), PATIENCE)
    .toEqual(['countersign.csrf', 'countersign.session-ends']);

/** Resolves once the page has sent a decision, which then waits for the test. */
const holdDecision = (page: Page) =>
  new Promise<Route>((resolve) => void page.route('**/decision', resolve, { times: 1 }));

describeWith([chromiumProgram], 'a decision that goes wrong', () => {
  const openShop = serveShop();
  const { reviewer } = launchBrowser();

  it('is told after the reviewer has moved on, and after a reload, until it is dismissed', async () => {
    const shop = await openShop();
    const stale = await shop.proposeMove(1);
    const other = await shop.propose('update_customer_address', { key: { id: 1 }, values: { city: 'Faro' } });
    const page = await reviewer(shop, 'dana', stale);
    const held = holdDecision(page);
    await button(page, 'Approve').click();
    await page.getByRole('link', { name: 'Log' }).click();
    await shop.decideAs('omar', other, { decision: 'approve' });
    await expect.poll(() => shop.statusOf(other), PATIENCE).toMatchObject({ execution: 'executed' });
    await (await held).continue();
    await notice(page, /An approved write failed.*id 1/).waitFor();
    await page.reload();
    await notice(page, 'An approved write failed').getByRole('link').click();
    await cardShows(page, 'but the write failed');
    await page.getByRole('link', { name: 'History' }).click();
    await page.getByRole('link', { name: 'Log' }).click();
    await button(page, 'Dismiss').click();
    await expectNothingKept(page);
  });

  it.each([
    { id: 10, fault: 'a 502', fail: (route: Route) => route.fulfill({ status: 502, body: 'Bad Gateway' }) },
    { id: 12, fault: 'a lost connection', fail: (route: Route) => route.abort() },
    { id: 14, fault: 'no answer', fail: async () => {} },
  ])('is told after $fault, until the decision is made', async ({ id, fail }) => {
    const shop = await openShop();
    const page = await reviewer(shop, 'dana', await shop.proposeMove(id));
    await shop.proposeMove(id + 1);
    await expectEntries(page, 2);
    const held = holdDecision(page);
    await button(page, 'Approve').click();
    await entries(page).last().click();
    await cardShows(page, `id ${id + 1}`);
    await fail(await held);
    const told = notice(page, new RegExp(`Your approval was not confirmed.*id ${id}.*still waiting`));
    await told.waitFor();
    await page.reload();
    await told.getByRole('link').click();
    await cardShows(page, `id ${id}`);
    await button(page, 'Approve').click();
    await cardShows(page, 'The write was applied.');
    await expectNothingKept(page);
  });

  it('says how the entry stands when a decision counted but its answer was lost', async () => {
    const shop = await openShop();
    const page = await reviewer(shop, 'dana', await shop.proposeMove(20));
    await page.route('**/decision', async (route) => {
      await route.fetch();
      await route.fulfill({ status: 504 });
    });
    await button(page, 'Approve').click();
    await cardShows(page, 'while you had it open');
    await page.getByRole('link', { name: 'Log' }).click();
    await notice(page, 'As it stands: Approved by dana.').waitFor();
  });

  it('tells of a rejection that came second, and only to whoever sent it', async () => {
    const shop = await openShop();
    const entryId = await shop.proposeMove(21);
    const page = await reviewer(shop, 'dana', entryId);
    const held = holdDecision(page);
    await button(page, 'Reject').click();
    await giveReason(page, 'Wrong customer.', 'Reject');
    await page.keyboard.press('Escape');
    await page.getByRole('link', { name: 'Log' }).click();
    await shop.decideAs('omar', entryId, { decision: 'approve' });
    await (await held).continue();
    const told = notice(page, /Your rejection was not recorded.*Approved by omar/);
    await told.waitFor();
    await page.goto(`/sign-in#code=${await shop.link('priya')}`);
    await shows(page, 'priya');
    expect(await notice(page, '').count()).toBe(0);
    await page.goto(`/sign-in#code=${await shop.link('dana')}`);
    await told.waitFor();
  });
});
