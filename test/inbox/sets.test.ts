import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { describeWith } from '../support/needs.js';
import { postgresServer } from '../support/servers.js';
import { APPROVE_KEYS, approveButton, untilEnabled } from './support/accidents.js';
import {
  button,
  card,
  cardShows,
  chromiumProgram,
  decisionsSent,
  launchBrowser,
  PATIENCE,
} from './support/browser.js';
import { ORDER, serveStore, tidying } from './support/store.js';

const rows = (page: Page) => page.getByRole('table', { name: 'Rows' }).locator('tbody tr');
const input = (page: Page, name: string) => page.getByLabel(name, { exact: true });
const expectRows = (page: Page, count: number) => expect.poll(() => rows(page).count(), PATIENCE).toBe(count);

describeWith([chromiumProgram, postgresServer], "a change set's card", () => {
  const { openStore, behindItsBack } = serveStore();
  const { reviewer } = launchBrowser();

  it('pages, searches and downloads 10,000 rows, and approves none until it has shown some', async () => {
    const store = await openStore();
    const entryId = await store.propose('tidy_phone_numbers', tidying(1, 10_000));
    const page = await reviewer(store, 'dana', entryId);
    await expectRows(page, 25);
    expect(await rows(page).first().innerText()).toMatch(/Ana Silva \(id 1\)\s+912 007 919 → \+351912007919/);
    await cardShows(page, 'You approve the values, not the query');
    await button(page, 'Last rows').click();
    await cardShows(page, '(id 10000)');
    await input(page, 'Search the rows').fill('351912015838');
    await expectRows(page, 1);
    expect(await rows(page).innerText()).toContain('Bruno Costa');
    expect(await approveButton(page).innerText()).toContain('Approve 10,000 rows');

    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: 'Download CSV' }).click(),
    ]);
    const lines = readFileSync(await download.path(), 'utf8').split('\r\n');
    expect(lines.slice(0, 2)).toEqual([
      '\ufeff"Row","Label","id","phone before","phone after","Note"',
      `"1","Ana Silva","1","912 007 919","'+351912007919",`,
    ]);
    expect(lines).toHaveLength(10_002);
    expect((await store.api(`entries/${entryId}`)).text.length).toBeLessThan(20_000);

    const sent = decisionsSent(page);
    await page.route('**/rows?*', (route) => route.fulfill({ status: 502 }));
    await page.reload();
    await cardShows(page, 'Could not load the rows');
    await untilEnabled(button(page, 'Withdraw'));
    await page.keyboard.press(APPROVE_KEYS);
    expect([await approveButton(page).isEnabled(), sent]).toEqual([false, []]);
  });

  it('corrects a value and leaves rows out, across pages', async () => {
    const store = await openStore();
    const page = await reviewer(store, 'dana', await store.propose('tidy_phone_numbers', tidying(101, 160)));
    await button(page, 'Correct').click();
    await button(page, 'Edit row 2').click();
    await cardShows(page, 'Text, up to 20 characters');
    await input(page, 'phone in row 2').fill('1'.repeat(21));
    await button(page, 'Next rows').click();
    await input(page, 'Leave out row 30').check();
    await input(page, 'Search the rows').fill('SÍLVA');
    await button(page, 'Leave out these 5 rows').click();
    await input(page, 'Search the rows').fill('');
    await button(page, 'Approve 54 rows with 1 correction').click();
    await page.locator('[aria-invalid="true"]').fill('+34600100200');
    expect(await page.getByLabel('Your corrections').innerText()).toMatch(
      /phone in row 2 \(Carla Matos\).*becomes \+34600100200\s+6 rows left out: row 30/s,
    );
    await button(page, 'Approve 54 rows with 1 correction').click();
    await cardShows(page, 'The write was applied.');
    expect(
      await behindItsBack(`SELECT array_agg(id ORDER BY id) AS ids FROM customers
        WHERE id BETWEEN 101 AND 160 AND phone NOT LIKE '+351%'`),
    ).toEqual([{ ids: [102, 105, 118, 130, 131, 144, 157] }]);
    await cardShows(page, 'Corrected by a reviewer. Proposed as');
    await input(page, 'Which rows').selectOption('Left out');
    await expectRows(page, 6);
  });

  it('gives sums before and after, and names the odd one out', async () => {
    const store = await openStore();
    const from_query =
      'SELECT id, CASE id WHEN 207 THEN 1250 ELSE 12.5 END AS credit FROM customers WHERE id BETWEEN 201 AND 240';
    const page = await reviewer(store, 'dana', await store.propose('set_credit', { from_query }));
    await cardShows(page, 'Total 400.00 → 1,737.50 EUR (up by 1,337.50)');
    await cardShows(page, /Marta Neves \(id 207\): credit 10\.00 EUR → 1250\.00 EUR/);
  });

  it('shows steps in order, with what the gateway fills in, and corrects any of them', async () => {
    const store = await openStore();
    const page = await reviewer(store, 'dana', await store.propose('place_order', ORDER));
    await expectRows(page, 4);
    const step = (number: number) => page.getByRole('region', { name: `Step ${number}` }).innerText();
    expect(await step(1)).toMatch(/Carla Mendes \(3\).*placed_at\s+The time at which it runs/s);
    expect(await step(2)).toMatch(/2 new rows in order_lines.*order_id.*Espresso cups \(1\)/s);
    expect(await step(3)).toMatch(/17 → down by 2 \(to 15.*discontinued_at has no value/s);
    await button(page, 'Correct').click();
    expect(await page.getByLabel('Leave out row').count()).toBe(0);
    await input(page, 'order.customer_id').fill('4');
    for (const edit of await button(page, 'Edit row 1').elementHandles()) await edit.click();
    await input(page, 'lines.quantity in row 1').fill('3');
    await input(page, 'stock.stock in row 1').fill('-3');
    await button(page, 'Approve all 3 steps with 3 corrections').click();
    await cardShows(page, 'The write was applied.');
    expect(
      await behindItsBack(`SELECT customer_id, quantity, stock FROM orders o
        JOIN order_lines ON order_id = o.id JOIN products p ON p.id = product_id ORDER BY p.id`),
    ).toEqual([
      { customer_id: 4, quantity: 3, stock: 14 },
      { customer_id: 4, quantity: 1, stock: 7 },
    ]);
  });

  it("says that a procedure's effects are not shown, and cannot be undone", async () => {
    const store = await openStore();
    const entryId = await store.propose('close_account', { values: { customer_id: 9 }, request_id: 'a' });
    const page = await reviewer(store, 'dana', entryId);
    expect(await card(page).innerText()).toMatch(/account for good.*This cannot be undone.*not shown/s);
    expect((await store.docket('show', entryId)).stdout).toMatch(
      /account for good.*This cannot be undone.*not shown/s,
    );
  });

  it('is shown, corrected and downloaded in the terminal', async () => {
    const store = await openStore();
    const entryId = await store.propose('tidy_phone_numbers', tidying(301, 330));
    const shown = (await store.docket('show', entryId)).stdout;
    expect(shown).toMatch(
      /update 30 rows of public\.customers.*"Diogo Costa" \(id = 301\) +"914 383 619" -> /s,
    );
    expect(shown).toContain(`For the other 20 rows: countersign docket rows ${entryId}`);
    for (const [flags, fault] of [
      [['--amend', 'phone=1'], 'as in phone@1'],
      [['--amend', 'phone@31=1'], '31'],
      [['--leave-out', '29-31'], 'rows from 1 to 30'],
    ] as const)
      expect((await store.docket('approve', entryId, ...flags)).stderr).toContain(fault);
    await store.docket(
      'approve',
      entryId,
      '--amend',
      'Phone@1==1+1',
      '--set-null',
      'phone@2',
      '--leave-out',
      '3,5-30',
    );
    await expect.poll(() => store.statusOf(entryId), PATIENCE).toMatchObject({ execution: 'executed' });
    expect(await store.rows('SELECT phone FROM customers WHERE id BETWEEN 301 AND 304 ORDER BY id')).toEqual([
      ['=1+1'],
      [null],
      ['914 399 457'],
      ['+351914407376'],
    ]);
    const { stdout } = await store.docket('rows', entryId, '--csv', '--only', 'corrected');
    expect(stdout).toMatch(/"'=1\+1","corrected: phone"\r\n.*,,"corrected: phone"\r\n$/);
  });
});
