import { expect, it } from 'vitest';
import { describeWith } from '../support/needs.js';
import { APPROVE_KEYS, approveButton, untilEnabled } from './support/accidents.js';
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
  PHONE,
  shows,
} from './support/browser.js';
import { MOVE, serveShop } from './support/shop.js';

const addressOf = (id: number) => `SELECT street, city, postal_code FROM customers WHERE id = ${id}`;

describeWith([chromiumProgram], 'deciding in the inbox', () => {
  const openShop = serveShop();
  const { reviewer } = launchBrowser();

  it('shows the change with its evidence, and approves the record that it showed', async () => {
    const shop = await openShop();
    const page = await reviewer(shop, 'dana', await shop.proposeMove(1));
    expect(await fieldRow(page, 'city').innerText()).toMatch(/Porto\s+Braga\s+Cited/);
    expect(await fieldRow(page, 'postal_code').innerText()).toMatch(/4050-262\s+4700-329\s+Unverified/);
    const text = await card(page).innerText();
    for (const part of [MOVE.reason, MOVE.evidence[0], 'Nothing vouches for 1 of 3 values'])
      expect(text).toContain(part);
    expect(text).toContain("Correct a customer's postal address.");
    expect(text).not.toMatch(/Weakest|confidence|%/i);
    expect(text).toMatch(/2\d min left/);

    const [hash] = /[\da-f]{64}/.exec((await card(page).locator('details').textContent()) ?? '') ?? [];
    const sent = decisionsSent(page);
    await button(page, 'Approve').click();
    await cardShows(page, 'The write was applied.');
    expect(sent).toEqual([{ decision: 'approve', hash, amendments: {} }]);
    expect(await shop.rows(addressOf(1))).toEqual([['Rua do Souto 7', 'Braga', '4700-329']]);
    await shows(page, 'Nothing is waiting');
    await page.getByRole('link', { name: 'History' }).click();
    expect(await entries(page).innerText()).toMatch(/Applied[\s\S]+Approved by dana/);
  });

  it('rejects only with a reason, which the agent is told', async () => {
    const shop = await openShop();
    const entryId = await shop.proposeMove(2);
    const page = await reviewer(shop, 'dana', entryId);
    await button(page, 'Reject').click();
    expect(await page.getByRole('dialog').getByRole('button', { name: 'Reject' }).isDisabled()).toBe(true);
    await giveReason(page, 'That order was a gift.', 'Reject');
    await cardShows(page, 'Rejected by dana');
    expect((await shop.statusOf(entryId)).text).toContain('That order was a gift.');
    expect(await shop.rows(addressOf(2))).toEqual([['Rua das Flores 12', 'Porto', '4050-262']]);
  });

  it('is worked from the keyboard, where no single key approves', async () => {
    const shop = await openShop();
    const [first, second] = [await shop.proposeMove(3), await shop.proposeMove(4)];
    const page = await reviewer(shop, 'dana', first);
    const sent = decisionsSent(page);
    await expectEntries(page, 2);
    for (const key of ['Enter', 'Space', 'a', 'y', 'Escape', 'j']) await page.keyboard.press(key);
    await cardShows(page, 'id 4');
    await page.keyboard.press('k');
    await cardShows(page, 'id 3');
    await page.keyboard.press('c');
    await page.getByRole('textbox', { name: 'street' }).waitFor();
    await page.getByRole('textbox', { name: 'street' }).press('j');
    await page.keyboard.press('Enter');
    await button(page, 'Cancel').click();
    await page.keyboard.press('r');
    await page.getByRole('dialog').waitFor();
    await page.keyboard.type('Just checking');
    await page.keyboard.press('Control+Enter');
    await cardShows(page, 'Rejected by dana');
    await page.keyboard.press('j');
    await cardShows(page, 'id 4');
    await untilEnabled(approveButton(page));
    await page.keyboard.press(APPROVE_KEYS);
    await cardShows(page, 'Approved by dana');
    expect(sent).toMatchObject([{ decision: 'reject', reason: 'Just checking' }, { decision: 'approve' }]);
    expect(await shop.statusOf(second)).toMatchObject({ status: 'approved' });
  });

  it('does not let the second half of a double click approve the next card', async () => {
    const shop = await openShop();
    const page = await reviewer(shop, 'dana', await shop.proposeMove(5));
    const sent = decisionsSent(page);
    await button(page, 'Approve').hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await button(page, 'Withdraw').click();
    await giveReason(page, 'No longer needed.', 'Withdraw');
    await cardShows(page, 'Withdrawn by dana');
    expect(sent).toEqual([]);
  });

  it('tells a reviewer who lost the race who won it', async () => {
    const shop = await openShop();
    const entryId = await shop.proposeMove(6);
    const page = await reviewer(shop, 'dana', entryId);
    await page.route('**/decision', async (route) => {
      await shop.decideAs('omar', entryId, { decision: 'reject', reason: 'Wrong customer.' });
      await route.continue();
    });
    await button(page, 'Approve').click();
    await cardShows(page, 'Rejected by omar while you had it open');
    await cardShows(page, 'Your decision was not recorded.');
    await button(page, 'Show it as it is now').click();
    await cardShows(page, 'Wrong customer.');
    expect(await shop.statusOf(entryId)).toMatchObject({ status: 'rejected' });
  });

  it('counts several approvers, and shows the row that a delete removes', async () => {
    const shop = await openShop();
    const entryId = await shop.propose('delete_customer', { key: { id: 7 } });
    const dana = await reviewer(shop, 'dana', entryId);
    expect(await card(dana).innerText()).toMatch(
      /This row will be deleted[\s\S]+Inês Carvalho[\s\S]+email\s+hidden by the contract/,
    );
    expect(await button(dana, 'Correct').count()).toBe(0);
    const outsider = await reviewer(shop, 'zoe', entryId);
    await cardShows(outsider, 'Only dana, omar, priya may approve this write.');
    expect(await card(outsider).getByRole('button').count()).toBe(0);

    const omar = await reviewer(shop, 'omar', entryId);
    await button(dana, 'Approve deletion').click();
    await cardShows(dana, '1 of 2 approvals. You have already approved it.');
    await cardShows(omar, '1 of 2 approvals');
    await button(omar, 'Approve deletion').click();
    await cardShows(omar, 'The write was applied.');
    await cardShows(omar, 'Approved by dana, omar');
    await cardShows(omar, 'The row cannot be put back whole');
    expect(await shop.rows(addressOf(7))).toEqual([]);
  });

  it('files an undo, which someone else must approve', async () => {
    const shop = await openShop();
    const dana = await reviewer(shop, 'dana', await shop.proposeMove(8));
    await button(dana, 'Approve').click();
    await button(dana, 'Undo').click();
    await giveReason(dana, 'She has not moved after all.', 'File the undo');
    await cardShows(dana, 'Whoever proposed a write cannot approve it.');
    expect(await fieldRow(dana, 'city').innerText()).toMatch(/Braga\s+Porto\s+Restored/);

    const omar = await reviewer(shop, 'omar');
    await cardShows(omar, 'Undo: Update customer address');
    await button(omar, 'Approve').click();
    await cardShows(omar, 'The write was applied.');
    expect(await shop.rows(addressOf(8))).toEqual([['Rua das Flores 12', 'Porto', '4050-262']]);
    await omar.getByRole('link', { name: 'See the write that this undoes' }).click();
    await cardShows(omar, 'See the undo that was filed');
  });

  it('names the Standing Order that approved a write, and says why one did not', async () => {
    const shop = await openShop();
    const small = await shop.propose('refund_order', { values: { order_id: 104 } });
    const page = await reviewer(
      shop,
      'dana',
      await shop.propose('refund_order', { values: { order_id: 105 } }),
    );
    await cardShows(page, /Standing Order small-refund did not apply: .*above its maximum of 5/);
    expect(await fieldRow(page, 'amount').innerText()).toMatch(/61\.25 EUR\s+Looked up/);
    await page.goto(`/entries/${small}`);
    await cardShows(page, 'Approved by Standing Order small-refund, version 1');
  });

  it('says what had changed when an approved write failed', async () => {
    const shop = await openShop();
    const stale = await shop.proposeMove(9);
    const other = await shop.propose('update_customer_address', { key: { id: 9 }, values: { city: 'Faro' } });
    const page = await reviewer(shop, 'dana', other);
    await button(page, 'Approve').click();
    await cardShows(page, 'The write was applied.');
    await page.goto(`/entries/${stale}`);
    await button(page, 'Approve').click();
    await cardShows(page, 'Approved by dana, but the write failed');
    await cardShows(page, 'city was Porto on this card, but Faro when the write ran.');
    expect((await card(page).innerText()).match(/city was/g)).toHaveLength(1);
    await button(page, 'File it again from the row as it is').click();
    await cardShows(page, 'See the earlier entry that this replaces');
  });

  it('folds a long reason, so that the change stays on the screen with the buttons', async () => {
    const shop = await openShop();
    const propose = (id: number, reason: string) =>
      shop.propose('update_customer_address', { key: { id }, values: { city: 'Faro' }, reason });
    const page = await reviewer(shop, 'dana', await propose(10, 'All is well.\n'.repeat(100)), {
      viewport: PHONE,
    });
    const topOfChange = async () => (await fieldRow(page, 'city').boundingBox())?.y;
    await cardShows(page, 'Nothing vouches for this value');
    expect(await topOfChange()).toBeLessThan(PHONE.height - 200);
    await button(page, 'Show the whole reason').click();
    expect(await topOfChange()).toBeGreaterThan(PHONE.height);
    await page.goto(`/entries/${await propose(11, 'She has moved.')}`);
    await cardShows(page, 'She has moved.');
    expect(await button(page, 'Show the whole reason').count()).toBe(0);
  });
});
