import type { Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { describeWith } from '../support/needs.js';
import {
  button,
  cardShows,
  chromiumProgram,
  decisionsSent,
  fieldRow,
  launchBrowser,
} from './support/browser.js';
import { ACCOUNT_CHANGE, serveShop } from './support/shop.js';

const input = (page: Page, name: string) => page.getByLabel(name, { exact: true });

describeWith([chromiumProgram], 'correcting in the inbox', () => {
  const openShop = serveShop();
  const { reviewer } = launchBrowser();

  it('writes a value of each type exactly, and keeps NULL apart from leaving a field out', async () => {
    const shop = await openShop();
    const entryId = await shop.propose('change_account', { key: { id: 1 }, values: ACCOUNT_CHANGE });
    const page = await reviewer(shop, 'dana', entryId, { locale: 'de-DE', timezoneId: 'Pacific/Auckland' });
    await button(page, 'Correct').click();
    await input(page, 'plan').selectOption('business');
    await input(page, 'active').selectOption('false');
    await input(page, 'renews_on').fill('2028-02-29');
    await input(page, 'seen_at').fill('2026-06-01T12:00:00.123456+02:00');
    await input(page, 'points').fill('9223372036854775807');
    await input(page, 'rate').fill('0.12345678901234567891');
    await input(page, 'credit').fill('1234567890.10');
    await input(page, 'settings').fill('{"id":9007199254740993}');
    await input(page, 'No value: note').check();
    await input(page, 'Leave out: nickname').check();
    await button(page, 'Approve with 10 corrections').click();
    await cardShows(page, 'The write was applied.');
    const columns = Object.keys(ACCOUNT_CHANGE).join(', ');
    expect(await shop.rows(`SELECT ${columns} FROM accounts WHERE id = 1`)).toEqual([
      [
        'business',
        false,
        '2028-02-29',
        '2026-06-01T10:00:00.123456Z',
        '9223372036854775807',
        '0.12345678901234567891',
        '1234567890.10',
        '{"id":9007199254740993}',
        null,
        'Nês',
      ],
    ]);
    expect(await fieldRow(page, 'credit').innerText()).toMatch(
      /1234567890\.10 EUR\s+Proposed as 20\.00 EUR\s+Corrected by a reviewer/,
    );
    expect(await fieldRow(page, 'settings').innerText()).toContain('9007199254740993');
    expect(await fieldRow(page, 'nickname').innerText()).toContain('left out');
  });

  it('marks a value that its column refuses, keeps the typing, and sends only what changed', async () => {
    const shop = await openShop();
    const entryId = await shop.propose('change_account', { key: { id: 2 }, values: ACCOUNT_CHANGE });
    const page = await reviewer(shop, 'dana', entryId);
    const sent = decisionsSent(page);
    await button(page, 'Correct').click();
    expect(await button(page, 'Approve with corrections').isDisabled()).toBe(true);
    await input(page, 'credit').fill('19.999');
    await input(page, 'note').fill('');
    await button(page, 'Approve with 2 corrections').click();
    await fieldRow(page, 'credit').getByText('would be rounded').waitFor();
    expect(await input(page, 'credit').getAttribute('aria-invalid')).toBe('true');
    await input(page, 'credit').and(page.locator(':focus')).waitFor();
    await cardShows(page, 'Nothing vouches for 8 of 10 values');
    await input(page, 'credit').fill('19.99');
    await button(page, 'Approve with 2 corrections').click();
    await cardShows(page, 'The write was applied.');
    expect(sent.at(-1)?.amendments).toEqual({ credit: { amount: '19.99', currency: 'EUR' }, note: '' });
    expect(await fieldRow(page, 'note').innerText()).toContain('empty text');
  });

  it('shows a correction beside the button that sends it, and keeps the line ends that were not edited', async () => {
    const shop = await openShop();
    const note = `${'Dear all,'.repeat(9)}\r\ntwo\nthree\rfour\r\n`;
    const entryId = await shop.propose('change_account', { key: { id: 3 }, values: { note } });
    const page = await reviewer(shop, 'dana', entryId);
    await button(page, 'Correct').click();
    for (const key of ['Control+End', 'ArrowLeft', '!', 'Enter', 'x']) await input(page, 'note').press(key);
    await button(page, 'Approve with 1 correction').click({ trial: true });
    const summary = await page.locator('footer').innerText();
    await button(page, 'Approve with 1 correction').click();
    await cardShows(page, 'The write was applied.');
    expect(await shop.rows('SELECT note FROM accounts WHERE id = 3')).toEqual([
      [note.replace('four', 'four!\r\nx')],
    ]);
    expect(summary).toMatch(/note: ….+four.+becomes ….+four!CR↵\s*x/s);
  });

  it('asks again for a year of fewer than four digits', async () => {
    const shop = await openShop();
    const entryId = await shop.propose('change_account', { key: { id: 4 }, values: ACCOUNT_CHANGE });
    const page = await reviewer(shop, 'dana', entryId);
    await button(page, 'Correct').click();
    await input(page, 'renews_on').pressSequentially('030485');
    expect(await input(page, 'renews_on').inputValue()).toMatch(/^0085-/);
    expect(await fieldRow(page, 'renews_on').innerText()).toContain('needs a year of four digits');
    expect(await button(page, 'Approve with 1 correction').isDisabled()).toBe(true);
    await input(page, 'renews_on').fill('1985-04-03');
    await button(page, 'Approve with 1 correction').click();
    await cardShows(page, 'The write was applied.');
    expect(await shop.rows('SELECT renews_on FROM accounts WHERE id = 4')).toEqual([['1985-04-03']]);
  });

  it('refuses such a year from the API and the terminal too', async () => {
    const shop = await openShop();
    const entryId = await shop.propose('change_account', { key: { id: 5 }, values: ACCOUNT_CHANGE });
    for (const amendments of [
      { renews_on: '0085-04-03' },
      { renews_on: ' 0985-04-03' },
      { renews_on: '85-04-03' },
      { SEEN_AT: '0026-05-01T09:30:00Z' },
    ])
      expect(await shop.decideAs('omar', entryId, { decision: 'approve', amendments }, [400, 422])).toContain(
        'needs a year of four digits',
      );
    const { stderr } = await shop.docket('approve', entryId, '--amend', 'renews_on=0085-04-03');
    expect(stderr).toContain('renews_on needs a year of four digits');
    expect(await shop.statusOf(entryId)).toMatchObject({ status: 'pending' });
  });

  it.each([
    { id: 1, sees: false, press: 'Approve with 1 correction' },
    { id: 2, sees: true, press: 'Keep my corrections' },
  ])('resubmits with corrections that missed the deadline, after $press', async ({ id, sees, press }) => {
    const shop = await openShop();
    const page = await reviewer(shop, 'dana', await shop.proposeMove(id));
    await button(page, 'Correct').click();
    await input(page, 'postal_code').fill('4700-000');
    if (sees) {
      shop.advanceMinutes(31);
      await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))");
    } else
      await page.route(
        '**/decision',
        (route) => {
          shop.advanceMinutes(31);
          return route.continue();
        },
        { times: 1 },
      );
    await button(page, press).click();
    await cardShows(page, 'These corrections came after the deadline');
    await button(page, 'Resubmit').click();
    await cardShows(page, 'See the earlier entry that this replaces');
    expect(await fieldRow(page, 'postal_code').innerText()).toContain('4700-000');
    await button(page, 'Approve').click();
    await cardShows(page, 'The write was applied.');
    expect(await shop.rows(`SELECT postal_code FROM customers WHERE id = ${id}`)).toEqual([['4700-000']]);
  });
});
