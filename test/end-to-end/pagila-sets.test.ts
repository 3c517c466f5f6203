import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { findInbox } from '../../src/server/inbox/find-inbox.js';
import { openStorage } from '../../src/stores/open-storage.js';
import { approveButton } from '../inbox/support/accidents.js';
import {
  button,
  card,
  cardShows,
  chromiumProgram,
  giveReason,
  launchBrowser,
  PATIENCE,
} from '../inbox/support/browser.js';
import { connectMcp } from '../support/mcp-client.js';
import { describeWith } from '../support/needs.js';
import { pagilaNeeds, pagilaOnPostgres, psql } from '../support/pagila.js';
import { flagsFor } from '../support/roles.js';
import { scratchFolder } from '../support/scratch.js';

const CONTRACT = fileURLToPath(new URL('pagila-sets.yml', import.meta.url));
const WRITTEN = ['rental', 'payment', 'film', 'film_actor', 'film_category', 'address', 'customer'];

/** Of all that the writes can change, but for the time that Pagila's triggers keep. */
const CHECKSUMS = `SELECT ${WRITTEN.map(
  (table) => `(SELECT sum(hashtext((to_jsonb(t) - 'last_update')::text)) FROM ${table} t) AS ${table}`,
)}`;

const FILM = {
  title: 'THE LONG AUDIT',
  release_year: 2024,
  language_id: 1,
  rating: 'PG-13',
  special_features: ['Trailers', 'Deleted Scenes'],
};
const actors = (...ids: number[]) => ({ rows: ids.map((actor_id) => ({ values: { actor_id } })) });

describeWith([...pagilaNeeds, chromiumProgram], 'change sets on Pagila', () => {
  const { visitor } = launchBrowser();

  it('does each piece of work in one approval, and undoes it', { timeout: 600_000 }, async () => {
    const owner = await pagilaOnPostgres();
    const docket = `sqlite:${join(scratchFolder(), 'docket.sqlite')}`;
    const flags = await flagsFor({ contract: CONTRACT, db: owner });
    const agent = await connectMcp([...flags, '--docket', docket, '--principal', 'clerk']);
    const storage = await openStorage(docket);
    onTestFinished(() => storage.close());
    await expect.poll(() => findInbox(storage.inboxes), PATIENCE).not.toBeNull();
    const origin = String(await findInbox(storage.inboxes));
    async function signedIn(name: string) {
      const page = await visitor({ origin });
      await page.goto(`/sign-in#code=${await storage.signIns.createLink({ name, tenant: 'default' })}`);
      await page.locator('[data-connection="live"]').waitFor();
      return page;
    }
    const [rita, omar] = [await signedIn('rita'), await signedIn('omar')];
    const stored = async (sql: string) => (await psql(owner, sql)).slice(1);
    const refusalOf = async (write: string, input: object) => {
      const { isError, text } = await agent.call(write, { reason: 'Asked for at the desk.', ...input });
      expect(isError, text).toBe(true);
      return text;
    };
    async function approve(page: typeof rita, path: string, shown: string[]) {
      await page.goto(path);
      for (const text of shown) await cardShows(page, text);
      await approveButton(page).click();
      await cardShows(page, /was applied/);
    }
    const untouched = await stored(CHECKSUMS);
    async function doAndUndo(write: string, input: object, shown: string[], check: () => Promise<void>) {
      const { data, text } = await agent.call(write, { reason: 'Asked for at the desk.', ...input });
      expect(data.status, text).toBe('pending');
      expect(await stored(CHECKSUMS)).toEqual(untouched);
      await approve(rita, `/entries/${data.entryId}`, shown);
      await check();
      await button(rita, 'Undo').click();
      await giveReason(rita, 'It was a mistake.', 'File the undo');
      await rita.waitForURL((url) => !url.pathname.includes(String(data.entryId)));
      await card(rita).waitFor();
      await approve(omar, rita.url(), []);
      expect(await stored(CHECKSUMS), write).toEqual(untouched);
    }

    const rent = {
      steps: {
        rental: { values: { inventory_id: 1, customer_id: 1, staff_id: 1 } },
        payment: { values: { amount: '0.99' } },
      },
    };
    // The sample's partitions end in 2022.
    expect(await refusalOf('rent_film', rent)).toContain(
      'No partition of public.payment takes this payment_date',
    );
    await psql(
      owner,
      `CREATE TABLE payment_later PARTITION OF payment FOR VALUES FROM ('2022-08-02') TO (MAXVALUE)`,
    );
    await doAndUndo(
      'rent_film',
      rent,
      ['MARY SMITH', 'Warner Hudson', 'inventory of ACADEMY DINOSAUR'],
      async () => {
        expect(
          await stored(`SELECT inventory_id, r.customer_id, p.customer_id, amount, return_date FROM rental r JOIN payment p USING (rental_id)
          WHERE rental_date > now() - interval '1 hour' AND payment_date = rental_date`),
        ).toEqual([['1', '1', '1', '0.99', 'NULL']]);
      },
    );

    const rentalThatIs = async (state: string) =>
      Number((await stored(`SELECT min(rental_id) FROM rental WHERE return_date IS ${state}`))[0]);
    const [out, back] = [await rentalThatIs('NULL'), await rentalThatIs('NOT NULL')];
    expect(await refusalOf('return_film', { key: { rental_id: back } })).toContain('return_date IS NULL');
    await doAndUndo('return_film', { key: { rental_id: out } }, ['rental of ', 'return_date'], async () => {
      expect(
        await stored(`SELECT rental_id FROM rental WHERE return_date > now() - interval '1 hour'`),
      ).toEqual([[String(out)]]);
    });

    const category = { values: { category_id: 6 } };
    const faulty = {
      film: { values: { ...FILM, release_year: 1800, language_id: 99 } },
      actors: actors(1, 1, 9999),
      category,
    };
    const faults = await refusalOf('add_film', { steps: faulty });
    for (const cause of [
      'VALUE >= 1901',
      'No row of public.language',
      'Its key is that of row 1',
      'No row of public.actor',
    ])
      expect(faults).toContain(cause);
    const film = { steps: { film: { values: FILM }, actors: actors(1, 2, 3), category } };
    await doAndUndo(
      'add_film',
      film,
      ['English', 'PENELOPE GUINESS', 'Documentary', 'Deleted Scenes'],
      async () => {
        expect(
          await stored(`SELECT release_year, rating, special_features, fulltext, category_id, array_agg(actor_id ORDER BY actor_id)
          FROM film JOIN film_actor USING (film_id) JOIN film_category USING (film_id) WHERE title = '${FILM.title}' GROUP BY 1, 2, 3, 4, 5`),
        ).toEqual([['2024', 'PG-13', '{Trailers,"Deleted Scenes"}', "'audit':3 'long':2", '6', '{1,2,3}']]);
      },
    );

    const newcomer = {
      address: { values: { address: '7 Rua do Souto', district: 'Minho', city_id: 300, phone: '5550142' } },
      customer: { values: { first_name: 'INÊS', last_name: 'CARVALHO', store_id: 2 } },
    };
    await doAndUndo('add_customer', { steps: newcomer }, ['Lethbridge'], async () => {
      expect(
        await stored(
          `SELECT first_name, store_id, active, address FROM customer JOIN address USING (address_id) WHERE last_name = 'CARVALHO'`,
        ),
      ).toEqual([['INÊS', '2', '1', '7 Rua do Souto']]);
    });

    const moveTo = (store_id: number) => ({ key: { customer_id: 1 }, values: { store_id } });
    expect(await refusalOf('move_customer', moveTo(9999))).toContain('No row of public.store');
    await doAndUndo('move_customer', moveTo(2), ['MARY SMITH'], async () => {
      expect(await stored('SELECT store_id FROM customer WHERE customer_id = 1')).toEqual([['2']]);
    });

    const from_query =
      'SELECT customer_id, lower(email) AS email FROM customer WHERE customer_id <= 500 ORDER BY 1';
    await doAndUndo(
      'correct_emails',
      { from_query },
      ['500 rows', 'MARY SMITH', 'mary.smith@sakilacustomer.org'],
      async () => {
        expect(
          await stored('SELECT count(*), max(customer_id) FROM customer WHERE email = lower(email)'),
        ).toEqual([['500', '500']]);
      },
    );
  });
});
