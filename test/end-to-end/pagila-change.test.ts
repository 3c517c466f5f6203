import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import type { AuditRecord } from '../../src/audit/audit-log.js';
import type { AuditSummary } from '../../src/audit/summary/summary.js';
import { openGateway } from '../../src/gateway/gateway.js';
import { chromiumProgram, launchBrowser } from '../inbox/support/browser.js';
import { countersign } from '../support/cli.js';
import { describeWith } from '../support/needs.js';
import { pagilaNeeds, pagilaOnPostgres, pagilaReader } from '../support/pagila.js';
import { scratchFolder } from '../support/scratch.js';
import { startServe } from '../support/serve.js';
import { openForTest } from '../support/storage.js';

const CALLERS = [
  { principal: 'mike', roles: ['manager'], attributes: { store_ids: [1] } },
  { principal: 'tammy', roles: ['customer'], attributes: { customer_id: 75 } },
];

/** Each reads film.replacement_cost, in a way of its own. */
const READ_THE_COST = [
  'SELECT title, replacement_cost FROM film LIMIT 3',
  'SELECT * FROM film LIMIT 1',
  'SELECT f.* FROM public.film f JOIN inventory USING (film_id) LIMIT 1',
  'SELECT title FROM film WHERE REPLACEMENT_COST > 29 LIMIT 3',
  'SELECT title FROM film ORDER BY "replacement_cost" LIMIT 3',
  'WITH dear AS (SELECT film_id, replacement_cost AS c FROM film) SELECT max(c) FROM dear',
  'SELECT count(*) FROM inventory WHERE film_id IN (SELECT film_id FROM film WHERE replacement_cost < 10)',
  'SELECT rating FROM film GROUP BY rating HAVING avg(replacement_cost) > 20',
];
/** Each only looks as if it did. */
const LOOK_ALIKE = [
  'SELECT rental_rate AS replacement_cost FROM film LIMIT 3',
  "SELECT title FROM film WHERE description = 'replacement_cost'",
  'SELECT count(*) FROM film -- replacement_cost',
  'WITH film AS (SELECT 1 AS replacement_cost) SELECT replacement_cost FROM film',
];
const OTHERS = [
  ...['actor', 'category', 'city', 'country', 'customer', 'film_actor', 'film_category', 'inventory']
    .concat(['language', 'rental', 'store'])
    .flatMap((table) => [
      `SELECT count(*) FROM ${table}`,
      `SELECT * FROM ${table} LIMIT 2`,
      `SELECT max(last_update) FROM public.${table}`,
    ]),
  'SELECT name, count(*) FROM category JOIN film_category USING (category_id) GROUP BY name',
  'SELECT title FROM film JOIN inventory USING (film_id) JOIN rental USING (inventory_id) LIMIT 5',
];
const REFUSED = [
  'SELECT postal_code FROM address',
  'SELECT city_id FROM address WHERE postal_code IS NULL',
  'DELETE FROM film',
];
const QUERIES = [...READ_THE_COST, ...LOOK_ALIKE, ...OTHERS, ...REFUSED];

function contractBlocking(path: string, columns: string[]) {
  const base = readFileSync(new URL('pagila-contract.yml', import.meta.url), 'utf8');
  const rules = columns
    .map((column) => column.split('.'))
    .map(([table, column]) => ({
      name: `no_${column}`,
      description: 'Not for agents.',
      enforcement: 'block',
      table: `public.${table}`,
      query_check: { blocked_columns: [column] },
    }));
  const reading = base.slice(0, base.indexOf('writes:'));
  writeFileSync(path, reading.replace('callers:', `  rules: ${JSON.stringify(rules)}\ncallers:`));
  return path;
}

const tally = (keys: string[]) =>
  Object.fromEntries(keys.map((key) => [key, keys.filter((other) => other === key).length]));

describeWith([...pagilaNeeds, chromiumProgram], 'Pagila, in its second week', () => {
  const { visitor } = launchBrowser();

  it('replay names what one more blocked column refuses, and the summary and its page agree with the log', async () => {
    const folder = scratchFolder();
    const db = await pagilaReader(await pagilaOnPostgres());
    const docket = `sqlite:${join(folder, 'docket.sqlite')}`;
    const looser = ['address.postal_code'];
    const contract = contractBlocking(join(folder, 'contract.yml'), looser);
    const stricter = contractBlocking(join(folder, 'stricter.yml'), [...looser, 'film.replacement_cost']);
    async function refusedUnder(file: string, url: string) {
      const gateway = await openGateway({ contract: file, db, docket: url });
      const refused: string[] = [];
      for (const [place, sql] of QUERIES.entries())
        if ((await gateway.session(CALLERS[place % 2]).call('run_query', { sql })).refusal) refused.push(sql);
      await gateway.close();
      return refused;
    }
    async function printed(...args: string[]) {
      const { status, stdout, stderr } = await countersign([...args, '--docket', docket]);
      expect(status, stderr).toBe(0);
      return stdout;
    }
    expect(new Set(QUERIES).size).toBe(50);
    expect(await refusedUnder(contract, docket)).toEqual(REFUSED);

    const replay = async (file: string) =>
      JSON.parse(await printed('replay', '--contract', file, '--db', db, '--since', '7d', '--json'));
    expect(await replay(stricter)).toMatchObject({
      checked: 50,
      newly_refused: READ_THE_COST.map((sql, place) => ({
        sql,
        ...CALLERS[place % 2],
        attributes: {},
        rule: 'no_replacement_cost',
      })),
      newly_allowed: [],
    });
    expect(await refusedUnder(stricter, 'memory:')).toEqual([...READ_THE_COST, ...REFUSED]);

    const log: AuditRecord[] = (await printed('audit', 'export', '--kind', 'read,refusal', '--since', '1h'))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const kept = join(folder, 'kept.json');
    writeFileSync(kept, await printed('audit', 'contracts', String(log[0]?.contractDigest).slice(7, 19)));
    expect(await replay(kept)).toEqual({ checked: 50, skipped: 0, newly_refused: [], newly_allowed: [] });

    const reads = log.filter(({ kind }) => kind === 'read');
    const tablesOf = ({ detail }: AuditRecord) => detail.tables as string[];
    const summary: AuditSummary = JSON.parse(await printed('audit', 'summary', '--since', '1d', '--json'));
    expect(summary).toMatchObject({
      reads: 47,
      refusals: 3,
      refused: [
        { code: 'blocked-column', rule: 'no_postal_code', count: 2, callers: 2 },
        { rule: null, count: 1 },
      ],
    });
    const byReader = summary.tables.flatMap(({ table, readers }) =>
      readers.map((reader) => [`${reader.principal} ${table}`, reader.reads]),
    );
    expect(Object.fromEntries(byReader)).toEqual(
      tally(reads.flatMap((read) => tablesOf(read).map((table) => `${read.principal} ${table}`))),
    );

    const server = await startServe(['--contract', contract, '--db', db, '--docket', docket]);
    onTestFinished(async () => void (await server.stop()));
    const { signIns } = await openForTest(docket);
    const page = await visitor(server);
    async function openSummaryAs(tenant: string) {
      await page.goto('about:blank');
      await page.goto(`/sign-in#code=${await signIns.createLink({ name: 'ana', tenant })}`);
      await page.getByRole('link', { name: 'Summary' }).click();
    }
    await openSummaryAs('default');
    await page.getByRole('button', { name: /^Show all/ }).click();
    const rowsOf = (name: string) => page.getByRole('list', { name, exact: true }).getByRole('listitem');
    const shown = (await rowsOf('Tables read').allTextContents()).map(
      (row) => /^(\D+)(\d+) reads/.exec(row) ?? [],
    );
    expect(Object.fromEntries(shown.map(([, table, count]) => [`public.${table}`, Number(count)]))).toEqual(
      tally(reads.flatMap(tablesOf)),
    );
    expect(await rowsOf('Refusals').first().textContent()).toMatch(/^Rule no_postal_code.*2 refusals/);
    const sum = async (name: string) =>
      (await rowsOf(name).locator('.column-count').allTextContents()).reduce(
        (all, each) => all + Number(each),
        0,
      );
    expect([await sum('Reads by day'), await sum('Refusals by day')]).toEqual([47, 3]);
    await page.getByRole('link', { name: 'Rule no_postal_code' }).click();
    await expect.poll(() => rowsOf('Records').count(), { timeout: 30_000 }).toBe(2);

    await openSummaryAs('another');
    await page.getByText('Nothing was recorded in this period').waitFor();
  }, 240_000);
});
