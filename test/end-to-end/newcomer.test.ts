// The README's two ways in, each as far as an approval in the browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import {
  button,
  cardShows,
  chromiumProgram,
  entries,
  launchBrowser,
  PATIENCE,
} from '../inbox/support/browser.js';
import { countersign, programPath } from '../support/cli.js';
import { onPostgres } from '../support/databases.js';
import { connectMcp } from '../support/mcp-client.js';
import { describeWith } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { freshPostgres, postgresServer } from '../support/servers.js';

const SIGN_IN_LINK = /http:\S+\/sign-in#\S+/;

describeWith([chromiumProgram], 'the demo', () => {
  const { visitor } = launchBrowser();

  it('waits for an approval in the browser, shows the changed row, and stops when told', async () => {
    const demo = spawn(process.execPath, [programPath, 'demo', '--dir', scratchFolder()]);
    onTestFinished(() => void demo.kill());
    let printed = '';
    demo.stdout.setEncoding('utf8').on('data', (text) => {
      printed += text;
    });
    await expect.poll(() => printed, PATIENCE).toContain('Waiting for your decision');
    const link = new URL(SIGN_IN_LINK.exec(printed)?.[0] ?? '');
    const page = await visitor(link);
    await page.goto(link.href);
    await cardShows(page, 'Rua do Souto 7');
    await button(page, 'Approve').click();
    await expect.poll(() => printed, PATIENCE).toMatch(/Inês Carvalho +Rua do Souto 7 +Braga/);
    demo.kill('SIGINT');
    expect(await once(demo, 'exit')).toEqual([0, null]);
  });
});

describeWith([chromiumProgram, postgresServer], "a newcomer's own PostgreSQL", () => {
  const { visitor } = launchBrowser();

  it('takes init, one edit and inbox', async () => {
    const db = await freshPostgres();
    await onPostgres(
      db,
      "CREATE TABLE shops (id serial PRIMARY KEY, city text); INSERT INTO shops (city) VALUES ('Oslo')",
    );
    const cwd = scratchFolder();
    const { stdout } = await countersign(['init', '--db', db], { cwd });
    const { args, env } = JSON.parse(/^\{[\s\S]*^\}/m.exec(stdout)?.[0] ?? '').mcpServers.countersign;
    const contract = join(cwd, 'contract.yml');
    writeFileSync(
      contract,
      readFileSync(contract, 'utf8').replace(/^# writes:[\s\S]*/m, (block) => block.replace(/^# /gm, '')),
    );

    const agent = await connectMcp(args.slice(2), { env: env && { COUNTERSIGN_DB: db } });
    await agent.call('update_shops', { key: { id: 1 }, values: { city: 'Bergen' } });
    const link = new URL(SIGN_IN_LINK.exec((await countersign(['inbox'], { cwd })).stdout)?.[0] ?? '');
    const page = await visitor(link);
    await page.goto(link.href);
    await entries(page).click();
    await cardShows(page, 'Bergen');
    await button(page, 'Approve').click();
    await expect.poll(() => onPostgres(db, 'SELECT city FROM shops'), PATIENCE).toEqual([{ city: 'Bergen' }]);
  });
});
