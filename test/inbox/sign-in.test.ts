import { expect, it } from 'vitest';
import { describeWith } from '../support/needs.js';
import { button, card, cardShows, chromiumProgram, launchBrowser, shows } from './support/browser.js';
import { serveShop } from './support/shop.js';

describeWith([chromiumProgram], 'signing in to the inbox', () => {
  const openShop = serveShop();
  const { visitor, reviewer } = launchBrowser();

  it('takes the link that the command prints, once, and keeps its code out of the address', async () => {
    const shop = await openShop();
    const link = await shop.printedLink('dana');
    const page = await visitor(shop);
    await page.goto(link);
    await shows(page, 'Nothing is waiting');
    expect(page.url()).toBe(`${shop.origin}/`);
    await page.reload();
    await shows(page, 'dana');

    const second = await visitor(shop);
    await second.goto(link);
    await shows(second, 'This link has been used or has expired');

    await page.goto(link);
    await shows(page, 'You are still signed in as dana');
    await shows(page, 'Nothing is waiting');
    await button(page, 'Dismiss').click();
    await page.getByText('still signed in').waitFor({ state: 'detached' });
  });

  it("leads from an agent's link, through a token, back to the entry", async () => {
    const shop = await openShop();
    const entryId = await shop.proposeMove(1);
    const page = await visitor(shop);
    await page.goto(`/entries/${entryId}`);
    await shows(page, 'Sign in to review this write');
    await shows(page, 'countersign inbox');
    const submit = async (token: string) => {
      await page.getByLabel("Reviewer's token").fill(token);
      await button(page, 'Sign in').click();
    };
    await submit('cst_wrong');
    await shows(page, 'This token is unknown');
    await submit((await shop.credential('support-agent', 'agent')).token);
    await page.getByRole('alert').getByText(/agent/).waitFor();
    await submit(` ${(await shop.credential('dana')).token} `);
    await cardShows(page, 'Rua do Souto 7');
    expect(page.url()).toBe(`${shop.origin}/entries/${entryId}`);
  });

  it("leads from an agent's link, through a sign-in link in another tab, back to the entry", async () => {
    const shop = await openShop();
    await shop.proposeMove(2);
    const entryId = await shop.proposeMove(3);
    const first = await visitor(shop);
    await first.goto(`/entries/${entryId}`);
    await shows(first, 'Sign in to review this write');
    const second = await first.context().newPage();
    await second.goto(`/sign-in#code=${await shop.link('dana')}`);
    await card(second).waitFor();
    expect(second.url()).toBe(`${shop.origin}/entries/${entryId}`);
    await card(first).waitFor();
  });

  it('signs out, in every tab', async () => {
    const page = await reviewer(await openShop(), 'dana');
    const other = await page.context().newPage();
    await other.goto('/log');
    await button(other, 'Sign out').click();
    await shows(other, 'Sign in to Countersign');
    await shows(page, 'You signed out.');
    await page.reload();
    await shows(page, 'Sign in to Countersign');
  });

  it('asks for a sign-in, and decides nothing, once the token is revoked', async () => {
    const shop = await openShop();
    const entryId = await shop.proposeMove(4);
    const { id, token } = await shop.credential('dana');
    const page = await visitor(shop);
    await page.route('**/api/events', () => {});
    await page.goto(`/entries/${entryId}`);
    await page.getByLabel("Reviewer's token").fill(token);
    await page.keyboard.press('Enter');
    await card(page).waitFor();
    await shop.revoke(id);
    await button(page, 'Approve').click();
    await shows(page, 'your token was revoked');
    expect(await shop.statusOf(entryId)).toMatchObject({ status: 'pending' });
  });

  it('says that a sign-in has expired, whether or not the browser still has its cookie', async () => {
    const shop = await openShop();
    const page = await reviewer(shop, 'dana');
    shop.advanceMinutes(12 * 60 + 1);
    await page.getByRole('link', { name: 'Log' }).click();
    await shows(page, 'Your sign-in has expired');
    await page.context().clearCookies();
    await page.clock.setFixedTime(Date.now() + 13 * 3_600_000);
    await page.reload();
    await shows(page, 'Your sign-in has expired');
  });

  it("says that another tenant's entry cannot be shown", async () => {
    const entryId = await (await openShop()).proposeMove(5);
    const page = await reviewer(await openShop(), 'dana');
    await page.goto(`/entries/${entryId}`);
    await shows(page, 'There is no such entry.');
  });
});
