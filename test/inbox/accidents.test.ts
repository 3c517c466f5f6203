import type { Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { describeWith } from '../support/needs.js';
import {
  APPROVE_KEYS,
  approveButton,
  expectApproveClearOf,
  isApproveUnder,
  rightEndOf,
  untilEnabled,
} from './support/accidents.js';
import {
  button,
  card,
  cardShows,
  chromiumProgram,
  DESKTOP,
  decisionsSent,
  entries,
  expectEntries,
  giveReason,
  launchBrowser,
  PHONE,
} from './support/browser.js';
import { serveShop } from './support/shop.js';

const WIDTHS = [
  { width: 'desktop', id: 20, viewport: DESKTOP },
  { width: 'phone', id: 30, viewport: PHONE },
];

/** Clicks Approve and presses its keys in the very moment that `selector` first matches, however slow the machine. */
const pounceOn = (page: Page, selector: string) =>
  page.evaluate(`{
    window.pounced = new Promise((resolve) => new MutationObserver((_, observer) => {
      if (!document.querySelector(${JSON.stringify(selector)})) return;
      observer.disconnect();
      const approve = [...document.querySelectorAll('.card button')].find((each) => /^Approve/.test(each.textContent));
      approve.click();
      approve.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', altKey: true, shiftKey: true, bubbles: true }));
      resolve();
    }).observe(document.body, { subtree: true, childList: true, attributes: true }));
    undefined;
  }`);

describeWith([chromiumProgram], 'accidents in the inbox', () => {
  const openShop = serveShop();
  const { reviewer } = launchBrowser();

  it('takes a shortcut in either case, and no shortcut from the middle of a word', async () => {
    const shop = await openShop();
    const page = await reviewer(shop, 'dana', await shop.proposeMove(1));
    const sent = decisionsSent(page);
    for (const key of ['Shift+R', 'R']) {
      await page.keyboard.press(key);
      await page.keyboard.type('duplicate');
      expect(await page.getByRole('dialog').getByLabel('Reason').inputValue({ timeout: 5000 })).toBe(
        'duplicate',
      );
      await page.keyboard.press('Escape');
      await page.locator('dialog').waitFor({ state: 'detached' });
    }
    // In one go, so that a slow machine cannot put a pause between two letters.
    await page.evaluate(`for (const key of 'wrong city')
      document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true, cancelable: true }))`);
    await page.keyboard.press('Control+Enter');
    expect(await page.getByRole('textbox').count()).toBe(0);

    await page.keyboard.type('cost');
    await page.keyboard.press('Control+Enter');
    expect(await page.getByLabel('street', { exact: true }).inputValue()).toBe('Rua do Souto 7');
    await page.keyboard.press('Escape');
    await button(page, 'Correct').waitFor();
    expect(sent).toEqual([]);
  });

  it('is not approved by the keys that press a button in a dialog', async () => {
    const shop = await openShop();
    const page = await reviewer(shop, 'dana', await shop.proposeMove(2));
    const sent = decisionsSent(page);
    await untilEnabled(approveButton(page));
    for (const key of ['Enter', 'Space', 'Control+Enter', 'Control+Shift+Enter', 'Shift+Enter', 'Alt+Enter'])
      await approveButton(page).press(key);
    expect(sent).toEqual([]);
    await cardShows(page, 'From the keyboard, press Alt Shift Enter');
    await page.keyboard.press(APPROVE_KEYS);
    await cardShows(page, 'The write was applied.');

    await button(page, 'Undo').click();
    await page.keyboard.press('Control+Enter');
    await page.keyboard.press('Escape');
    await page.reload();
    await button(page, 'Undo').waitFor();
    expect(await card(page).innerText()).not.toContain('See the undo');
  });

  it('approves nothing that has only just appeared, been uncovered or been changed', async () => {
    const shop = await openShop();
    await shop.proposeMove(3);
    const page = await reviewer(shop, 'dana', undefined, { viewport: PHONE });
    const sent = decisionsSent(page);
    const expectNoApproval = async (selector: string, change: () => Promise<unknown>) => {
      await pounceOn(page, selector);
      await change();
      await page.evaluate('window.pounced');
      await untilEnabled(approveButton(page));
      expect(sent).toEqual([]);
    };
    await expectNoApproval('.card', () => entries(page).click());
    await button(page, 'Reject').click();
    await expectNoApproval('body:not(:has(dialog[open]))', () => page.keyboard.press('Escape'));
    await button(page, 'Correct').click();
    await page.getByLabel('city', { exact: true }).fill('Faro');
    await untilEnabled(approveButton(page));
    await expectNoApproval('[value="Faroo"]', () => page.getByLabel('city', { exact: true }).fill('Faroo'));

    await page.goto(`/entries/${await shop.propose('delete_customer', { key: { id: 3 } })}`);
    await untilEnabled(approveButton(page));
    await page.evaluate(`new MutationObserver(() => document.body.classList.add('moved'))
      .observe(document.querySelector('.remark'), { subtree: true, characterData: true, childList: true })`);
    const entryId = page.url().split('/').at(-1) ?? '';
    await expectNoApproval('.moved', () => shop.decideAs('omar', entryId, { decision: 'approve' }));
  });

  it.each(WIDTHS)('keeps Approve from under Next entry and Resubmit, at $width width', async (at) => {
    const shop = await openShop();
    const first = await shop.proposeMove(at.id);
    await shop.proposeMove(at.id + 1);
    const page = await reviewer(shop, 'dana', first, { viewport: at.viewport });
    await button(page, 'Reject').click();
    await giveReason(page, 'No.', 'Reject');
    const tap = async (name: string) => {
      await untilEnabled(button(page, name));
      const spot = await rightEndOf(button(page, name));
      await page.mouse.click(spot.x, spot.y);
      await expectApproveClearOf(page, spot);
    };
    await tap('Next entry');
    shop.advanceMinutes(31);
    await page.reload();
    await tap('Resubmit');
  });

  it('moves Approve from under the row that opened its card, and from under Cancel', async () => {
    const shop = await openShop();
    for (let id = 40; id < 49; id++) await shop.proposeMove(id);
    const page = await reviewer(shop, 'dana', undefined, { viewport: PHONE, hasTouch: true });
    const sent = decisionsSent(page);
    await entries(page).first().click();
    const usual = await rightEndOf(approveButton(page));
    await page.getByRole('link', { name: 'Back to the queue' }).click();
    await expectEntries(page, 9);
    await page.touchscreen.tap(usual.x, usual.y);
    await expectApproveClearOf(page, usual);
    await untilEnabled(approveButton(page));
    await page.touchscreen.tap(usual.x, usual.y);

    await page.reload();
    await button(page, 'Correct').click();
    await button(page, 'Cancel').waitFor();
    await page.touchscreen.tap(usual.x, usual.y);
    await button(page, 'Approve').waitFor();
    await expectApproveClearOf(page, usual);
    expect(sent).toEqual([]);
    await button(page, 'Approve').click();
    await cardShows(page, 'The write was applied.');
  });

  it('moves Approve from under the button that closed a dialog', async () => {
    const shop = await openShop();
    const page = await reviewer(shop, 'dana', await shop.proposeMove(50), { viewport: PHONE });
    await button(page, 'Reject').click();
    const confirm = page.getByRole('dialog').getByRole('button', { name: 'Reject' });
    // The window is lowered until the dialog's button lies over Approve.
    let spot = await rightEndOf(confirm);
    for (let height = 440; !(await isApproveUnder(page, spot)); height -= 20) {
      expect(height).toBeGreaterThan(240);
      await page.setViewportSize({ width: PHONE.width, height });
      spot = await rightEndOf(confirm);
    }
    await page.route('**/decision', (route) => route.fulfill({ status: 502 }));
    await page.getByLabel('Reason').fill('No.');
    await page.mouse.click(spot.x, spot.y);
    await page.getByRole('dialog').getByText('502').waitFor();
    await page.keyboard.press('Escape');
    await untilEnabled(approveButton(page));
    await expectApproveClearOf(page, spot);
  });
});
