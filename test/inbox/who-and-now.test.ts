import { expect, it } from 'vitest';
import { describeWith } from '../support/needs.js';
import { postgresServer } from '../support/servers.js';
import {
  button,
  card,
  cardShows,
  chromiumProgram,
  fieldRow,
  launchBrowser,
  PATIENCE,
} from './support/browser.js';
import { movingAna, serveStore, tidying } from './support/store.js';

const move = (id: number, city: string) => ({ key: { id }, values: { city } });

describeWith([chromiumProgram, postgresServer], 'whose row a card changes, and how it stands now', () => {
  const { openStore, behindItsBack } = serveStore();
  const { reviewer } = launchBrowser();

  it("says first that the evidence is another customer's, and vouches for none of it", async () => {
    const store = await openStore();
    const entryId = await store.propose('update_customer_address', movingAna(105));
    const page = await reviewer(store, 'dana', entryId);
    const text = await card(page).innerText();
    expect(text).toMatch(/Change to Ana Silva.*Bruno Costa.*Ana wrote that she has moved/s);
    expect(text).toContain('Nothing vouches for any of these values');
    expect(text).not.toContain('proves nothing');
    await button(page, 'Approve anyway').waitFor();
    expect((await store.docket('show', entryId)).stdout).toMatch(/"Ana Silva".*\nALERT +.*Bruno Costa/s);
  });

  it('names the owner of a rightly cited row, and takes the citation from a corrected value', async () => {
    const store = await openStore();
    const page = await reviewer(
      store,
      'dana',
      await store.propose('update_customer_address', movingAna(104)),
    );
    expect(await card(page).innerText()).toMatch(/Every value is vouched for.*104.*belongs to Ana Silva/s);
    const marks = (name: string) => fieldRow(page, name).locator('.citation-number').count();
    await button(page, 'Correct').click();
    await page.getByLabel('city', { exact: true }).fill('Guimarães');
    expect(await card(page).innerText()).not.toContain('character varying');
    expect([await marks('street'), await marks('city')]).toEqual([1, 0]);
    await button(page, 'Approve with 1 correction').click();
    await cardShows(page, 'The write was applied.');
    expect([await marks('street'), await marks('city')]).toEqual([1, 0]);
  });

  it('names what else waits for the row, says when that has changed it, and files it again', async () => {
    const store = await openStore();
    const entryId = await store.propose('update_customer_address', move(20, 'Faro'));
    await store.propose('update_customer_address', move(21, 'Faro'));
    const set = await store.propose('tidy_phone_numbers', tidying(15, 20));
    const rival = await store.propose('update_customer_address', move(20, 'Lagos'));
    await (await openStore()).propose('update_customer_address', move(20, 'Tavira'));
    const page = await reviewer(store, 'dana', entryId);
    await cardShows(page, '2 other entries are waiting for the same row');
    await card(page).getByRole('link', { name: 'Tidy phone numbers' }).waitFor();
    expect((await store.api(`entries/${set}/now`)).json).toMatchObject({ checked: true, otherCount: 2 });

    await store.decideAs('omar', rival, { decision: 'approve' });
    await cardShows(page, 'This row has changed since this was proposed');
    await cardShows(page, 'city was Porto and is now Lagos');
    await cardShows(page, 'Another entry is waiting for the same row');
    await button(page, 'File it again from the row as it is').click();
    await cardShows(page, 'See the earlier entry that this replaces');
    expect(await fieldRow(page, 'city').innerText()).toMatch(/Lagos\s+Faro/);
    await button(page, 'Approve').click();
    await cardShows(page, 'The write was applied.');
    expect(await store.rows('SELECT city FROM customers WHERE id = 20')).toEqual([['Faro']]);
  });

  it('says that the row has gone, and offers nothing to file', async () => {
    const store = await openStore();
    const entryId = await store.propose('update_customer_address', move(30, 'Faro'));
    await behindItsBack('DELETE FROM customers WHERE id = 30');
    const page = await reviewer(store, 'dana', entryId);
    await cardShows(page, 'This row has gone');
    expect(await card(page).innerText()).not.toContain('File it again');
  });

  it("names a set's stale rows before the decision and after its failure", async () => {
    const store = await openStore();
    const entryId = await store.propose('tidy_phone_numbers', tidying(41, 80));
    await behindItsBack("UPDATE customers SET phone = '1' WHERE id IN (45, 78)");
    const page = await reviewer(store, 'dana', entryId);
    await cardShows(page, '2 rows have changed since this was proposed');
    await cardShows(page, /Ana Cruz \(customers, id 78\): phone was 912 617 682 and is now 1/);
    await button(page, 'Approve 40 rows').click();
    await cardShows(page, /Ana Cruz \(customers, id 78\): phone was 912 617 682 and had become 1/);
    await page.getByLabel('Which rows').selectOption('Changed since');
    const rows = page.getByRole('table', { name: 'Rows' }).locator('tbody tr');
    await expect.poll(() => rows.count(), PATIENCE).toBe(2);
    await button(page, 'File it again from the rows as they are').click();
    await button(page, 'Approve 40 rows').click();
    await cardShows(page, 'The write was applied.');
  });

  it('asks the running gateway from the terminal, and says when it could not', async () => {
    const store = await openStore();
    const entryId = await store.propose('update_customer_address', move(90, 'Faro'));
    const other = await store.propose('tidy_phone_numbers', tidying(90, 91));
    await behindItsBack("UPDATE customers SET city = 'Lagos' WHERE id = 90");
    await store.whileServerIsDown(async () => {
      expect((await store.docket('show', entryId)).stdout).toMatch(
        new RegExp(`Not compared with the database.*\nAlso waits .*${other}`),
      );
      expect((await store.docket('refile', entryId)).stderr).toContain('No gateway is running');
    });
    expect((await store.docket('show', entryId)).stdout).toMatch(
      /STALE.*city was "Porto" and became "Lagos".*docket refile/s,
    );
    expect((await store.docket('refile', entryId)).stdout).toMatch(/before +"Lagos".*Filed again as/s);
  });
});
