import { expect, it } from 'vitest';
import { describeWith } from '../support/needs.js';
import {
  button,
  card,
  cardShows,
  chromiumProgram,
  decisionsSent,
  entries,
  expectEntries,
  fieldRow,
  giveReason,
  launchBrowser,
  PATIENCE,
  PHONE,
  shows,
} from './support/browser.js';
import { serveShop } from './support/shop.js';

describeWith([chromiumProgram], 'browsing the inbox', () => {
  const openShop = serveShop();
  const { reviewer } = launchBrowser();

  it('shows arrivals and departures live, and never swaps the open card', async () => {
    const shop = await openShop();
    const page = await reviewer(shop, 'dana');
    await shows(page, 'Nothing is waiting');
    const first = await shop.proposeMove(1);
    await entries(page).click();
    const place = await button(page, 'Approve').boundingBox();
    await shop.proposeMove(2);
    await expectEntries(page, 2);
    expect(await button(page, 'Approve').boundingBox()).toEqual(place);

    await shop.decideAs('omar', first, { decision: 'approve', amendments: { city: 'Faro' } });
    await cardShows(page, 'Approved by omar while you had it open');
    await expectEntries(page, 1);
    expect(await card(page).innerText()).toContain('id 1');
    expect(await fieldRow(page, 'city').innerText()).not.toContain('Faro');
    expect(await button(page, 'Approve').count()).toBe(0);
    await button(page, 'Show it as it is now').click();
    await fieldRow(page, 'city').getByText('Faro').waitFor();
  });

  it('pages and filters the queue and the history', async () => {
    const shop = await openShop();
    const moves: string[] = [];
    for (let id = 11; id <= 61; id++) moves.push(await shop.proposeMove(id));
    const refund = await shop.propose('refund_order', { values: { order_id: 105 } });
    const page = await reviewer(shop, 'dana', undefined, { viewport: PHONE });
    await page.getByRole('link', { name: 'Queue 52' }).waitFor();
    await expectEntries(page, 50);
    await button(page, 'Show more').click();
    await expectEntries(page, 52);
    await page.getByLabel('Order').selectOption('Newest first');
    await expectEntries(page, 50);
    expect(await entries(page).first().innerText()).toContain('Refund order');
    expect(await entries(page).first().innerText()).toMatch(/3 h \d+ min left/);
    await page.getByLabel('Write').selectOption('Refund order');
    await expectEntries(page, 1);
    await entries(page).click();
    await page.getByRole('link', { name: 'Back to the queue' }).click();
    await page.reload();
    await expectEntries(page, 1);
    await page.getByLabel('Proposer').fill('someone-else');
    await page.keyboard.press('Enter');
    await page.getByRole('link', { name: 'Clear the filters' }).click();
    await expectEntries(page, 50);

    await page.getByRole('link', { name: 'History' }).click();
    await shows(page, 'Nothing has been decided yet');
    const [oldest = '', ...later] = moves;
    await shop.decideAs('omar', oldest, { decision: 'approve' });
    await expectEntries(page, 1);
    for (const entryId of [...later, refund]) await shop.decideAs('omar', entryId, { decision: 'reject' });
    await entries(page).first().getByText('Refund order').waitFor();
    await expectEntries(page, 50);
    expect(await entries(page).filter({ hasText: 'Approved' }).count()).toBe(0);
    await button(page, 'Show more').click();
    await expectEntries(page, 52);
    expect(await entries(page).last().innerText()).toContain('Approved by omar');
    await page.getByLabel('Outcome').selectOption('Withdrawn');
    await shows(page, 'Nothing matches these filters');
  });

  it('shows markup as text, and invisible characters by name', async () => {
    const markup = '<img src=x onerror=alert(1)>';
    const shop = await openShop({ principal: '<i>agent</i>' });
    const entryId = await shop.propose('update_customer_address', {
      key: { id: 3 },
      values: { street: markup, city: 'Bra\u200Bga\u202E ', postal_code: 'NULL' },
      evidence: [
        `SELECT '<b>cell</b>' AS "<b>column</b>", ship_city AS other, 'NULL' AS postal_code FROM orders WHERE id = 105`,
      ],
      reason: '<script>alert(2)</script>',
    });
    await shop.call('run_query', { sql: `SELECT email, '${markup}' FROM customers` });
    const page = await reviewer(shop, '<b>dana</b>', entryId);
    const expectText = async (...parts: string[]) => {
      for (const part of parts) await shows(page, part);
      expect(await page.locator('body').locator('b, i, script, main img').count()).toBe(0);
    };
    await expectText(markup, '<script>alert(2)</script>', '<b>cell</b>', '<b>column</b>', '<i>agent</i>');
    expect(await fieldRow(page, 'city').innerText()).toContain('BraU+200BgaU+202E·');
    expect(await fieldRow(page, 'postal_code').locator('.absent').count()).toBe(0);
    await button(page, 'Reject').click();
    await giveReason(page, '<i>no</i>', 'Reject');
    await expectText('Rejected by <b>dana</b>', '<i>no</i>');
    await page.goto('/log');
    await expectText(markup, '<i>agent</i>');
    await page.goto('/contract');
    await expectText('<b>personal</b>');
  });

  it('lists reads and refusals', async () => {
    const shop = await openShop();
    await shop.rows('SELECT id FROM orders');
    await shop.rows('SELECT email FROM customers');
    const page = await reviewer(shop, 'dana');
    await page.getByRole('link', { name: 'Log' }).click();
    await shows(page, 'run_query · 2 rows');
    await page.getByLabel('Kind').selectOption('Refusals');
    await page.getByText('SELECT id FROM orders').waitFor({ state: 'detached' });
    expect(await page.getByRole('listitem').innerText()).toMatch(
      /Blocked\s+support-agent run_query · blocked-column[\s\S]+Rule no_emails: .*email[\s\S]+SELECT email FROM customers/,
    );
    await page.getByLabel('Kind').selectOption('Reads and refusals');
    await page.getByLabel('Table').fill('orders');
    await page.getByText('SELECT email FROM customers').waitFor({ state: 'detached' });
    await shows(page, 'SELECT id FROM orders');
    await page.route('**/api/log*', (route) => route.fulfill({ status: 502 }), { times: 1 });
    await button(page, 'Refresh').click();
    await shows(page, 'The log could not be refreshed');
    await page.getByLabel('Until').fill('2020-01-01T00:00');
    await shows(page, 'Nothing matches these filters');
  });

  it('shows the contract, with drivers drawn to the left of what they drive', async () => {
    const page = await reviewer(await openShop(), 'dana');
    await page.getByRole('link', { name: 'Contract' }).click();
    await shows(page, 'Needs 2 approvals from dana, omar or priya');
    const leftOf = async (name: string) =>
      (await page.locator('.graph-node', { hasText: name }).boundingBox())?.x ?? Number.NaN;
    expect(await leftOf('refunded')).toBeLessThan(await leftOf('order_count'));
    expect(await leftOf('order_count')).toBeLessThan(await leftOf('revenue'));
    expect(await page.locator('.graph-edge').count()).toBe(4);
    await page.getByLabel('Metric to centre on').selectOption('refunded');
    await page.locator('[data-chosen="true"]', { hasText: 'refunded' }).waitFor();

    await page.setViewportSize(PHONE);
    await page.getByLabel('Metric to centre on').selectOption('revenue');
    await expect.poll(() => leftOf('revenue'), PATIENCE).toBeLessThan(PHONE.width - 80);
  });

  it('leads back from a wrong address', async () => {
    const page = await reviewer(await openShop(), 'dana');
    await page.goto('/queue');
    await page.getByRole('link', { name: 'Go to the queue' }).click();
    await shows(page, 'Nothing is waiting');
  });

  it('says when the server is gone, sends no decision later by itself, and catches up', async () => {
    const shop = await openShop();
    const entryId = await shop.proposeMove(4);
    const page = await reviewer(shop, 'dana', entryId);
    const sent = decisionsSent(page);
    await shop.whileServerIsDown(async () => {
      await shows(page, 'Connection lost');
      await button(page, 'Approve').click();
      await cardShows(page, 'The server did not answer.');
      await page.getByRole('link', { name: 'Log' }).click();
      await shows(page, 'Could not load the log');
      await page.getByRole('link', { name: 'Queue' }).click();
      await shows(page, 'Could not load the queue');
    });
    await page.getByText('Connection lost').waitFor({ state: 'detached' });
    await expectEntries(page, 1);
    expect(sent).toHaveLength(1);
  });
});
