import { expect, it } from 'vitest';
import { describeWith } from '../support/needs.js';
import { APPROVE_KEYS, approveButton, slowDown, untilEnabled } from './support/accidents.js';
import {
  button,
  card,
  cardShows,
  chromiumProgram,
  decisionsSent,
  entries,
  expectEntries,
  giveReason,
  launchBrowser,
  PATIENCE,
  shows,
} from './support/browser.js';
import { type Shop, serveShop } from './support/shop.js';

const moveTo = (shop: Shop, id: number, city: string) =>
  shop.propose('update_customer_address', { key: { id }, values: { city } });

describeWith([chromiumProgram], 'finding entries, and deciding several', () => {
  const openShop = serveShop();
  const { reviewer } = launchBrowser();

  it('searches by value and key, and filters by outcome and date', async () => {
    const shop = await openShop();
    const [applied, stale] = [await moveTo(shop, 1, 'Évora'), await moveTo(shop, 1, 'Faro')];
    await moveTo(shop, 12, 'Faro');
    const page = await reviewer(shop, 'dana', applied);
    const texts = () => expect.poll(() => entries(page).allInnerTexts(), PATIENCE);
    await page.getByLabel('Search').fill('evo');
    await texts().toEqual([expect.stringMatching(/city\s+Porto\s+Évora/)]);
    await page.getByLabel('Search').fill('faro 12');
    await texts().toEqual([expect.stringContaining('id 12')]);

    await shop.decideAs('omar', applied, { decision: 'approve' });
    await cardShows(page, 'while you had it open');
    await shop.decideAs('omar', stale, { decision: 'approve' });
    await page.goto(`/entries/${applied}?in=history&outcome=failed`);
    await texts().toEqual([expect.stringMatching(/Failed[\s\S]+Faro/)]);
    await button(page, 'Undo').click();
    await giveReason(page, '', 'File the undo');
    await cardShows(page, 'countersign inbox --reviewer NAME');
    await shop.decideAs('omar', new URL(page.url()).pathname.split('/').at(-1) ?? '', {
      decision: 'approve',
    });
    await page.getByLabel('Outcome').selectOption('Undone');
    await texts().toEqual([expect.stringMatching(/Undone[\s\S]+Porto\s+Évora/)]);
    await page.getByLabel('Outcome').selectOption('Applied');
    await texts().toEqual([expect.stringMatching(/^Undo: /)]);

    await button(page, 'Dates').click();
    await page.getByLabel('Filed until').fill('2020-01-01');
    await shows(page, 'Nothing matches these filters');
    await page
      .getByLabel('Filed until')
      .fill(await page.evaluate<string>("new Date().toLocaleDateString('sv')"));
    await expectEntries(page, 1);
  });

  it('goes on past the end of a page with J, however slowly the next comes', async () => {
    const shop = await openShop();
    const ids: string[] = [];
    for (let id = 21; id <= 71; id++) ids.push(await moveTo(shop, id, 'Faro'));
    const page = await reviewer(shop, 'dana', ids[0]);
    await expectEntries(page, 50);
    let release = () => {};
    const held = new Promise<void>((resolve) => {
      release = resolve;
    });
    await page.route(/cursor=/, async (route) => held.then(() => route.continue()));
    await entries(page).last().click();
    await cardShows(page, 'id 70');
    await page.keyboard.press('j');
    release();
    await cardShows(page, 'id 71');
  });

  it('decides those that were selected, each by the hash that was shown, and no others', async () => {
    const shop = await openShop();
    const ids = [
      await moveTo(shop, 81, 'Faro'),
      await moveTo(shop, 82, 'Beja'),
      await moveTo(shop, 83, 'Tomar'),
    ];
    await shop.propose('delete_customer', { key: { id: 84 } });
    const page = await reviewer(shop, 'eve', ids[0]);
    await expectEntries(page, 4);
    const listed = await page.evaluate<{ items: { hash: string }[] }>(
      "fetch('/api/entries').then((response) => response.json())",
    );
    const sent = decisionsSent(page);
    await page.getByLabel('Select all').check();
    await button(page, 'Decide together').click();
    for (const text of ['Faro', 'Beja', 'Tomar', 'Only dana, omar, priya may approve'])
      await cardShows(page, text);
    const late = await moveTo(shop, 85, 'Sines');
    await shop.decideAs('omar', ids[1] ?? '', { decision: 'reject' });
    await entries(page).getByText('Sines').waitFor();
    await slowDown(page, () => 100);
    await untilEnabled(approveButton(page));
    await page.keyboard.press(APPROVE_KEYS);
    await page.keyboard.press(APPROVE_KEYS);
    await cardShows(page, '2 of 4 writes decided.');
    expect(sent).toEqual(
      listed.items.slice(0, 3).map(({ hash }) => ({ decision: 'approve', hash, amendments: {} })),
    );
    await shows(page, 'Your approval was not recorded');
    await expect.poll(() => card(page).getByText('Applied').count(), PATIENCE).toBe(2);
    expect(await shop.rows('SELECT city FROM customers WHERE id BETWEEN 81 AND 85 ORDER BY id')).toEqual(
      ['Faro', 'Porto', 'Tomar', 'Porto', 'Porto'].map((city) => [city]),
    );

    await button(page, 'Close').click();
    // Until the list catches up, the decided ones are still in it, and ticked.
    await expectEntries(page, 2);
    await page.getByLabel('Select', { exact: true }).last().check();
    await button(page, 'Decide together').click();
    await page.keyboard.press('r');
    await giveReason(page, 'Not now', 'Reject');
    await cardShows(page, '1 of 2 writes decided.');
    expect(await shop.statusOf(late)).toMatchObject({ status: 'rejected' });
  });
});
