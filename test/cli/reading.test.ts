import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { createdWith } from '../engines/subjects.js';
import { CARD_RULE, SHOP, shopContract, TENANT_RULE } from '../gateway/shop.js';
import { countersign } from '../support/cli.js';
import { freePort } from '../support/local-servers.js';
import { scratchFolder } from '../support/scratch.js';

let db: string;
let folder: string;
let contract: string[];

beforeAll(async () => {
  db = await createdWith('sqlite', SHOP);
  folder = scratchFolder();
  contract = ['--contract', join(folder, 'contract.json')];
  const rules = [TENANT_RULE, CARD_RULE].map((rule) => ({ ...rule, table: 'main.orders' }));
  writeFileSync(join(folder, 'contract.json'), JSON.stringify(shopContract(db, { rules })));
});

it('says what to try first', async () => {
  expect(await countersign([])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('countersign demo'),
  });
});

it('checks a query with no database, even one that opens with a comment', async () => {
  expect(await countersign(['check', ...contract, '-- prices\nSELECT price FROM main.plans'])).toMatchObject({
    status: 0,
    stdout: 'allowed\n',
  });
  const { status, stdout } = await countersign(['check', ...contract, '--json', 'SELEC 1']);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ allowed: false, violations: [{ code: 'parse-error' }] });
});

it('gives a verdict for every line of a file, bad lines included', async () => {
  const sql = "SELECT id FROM main.orders WHERE tenant = 'acme'";
  const lines = [
    { id: 'a', sql },
    { id: 2, sql, principal: null },
    { ID: 3, SQL: 'SELECT `name` FROM main.plans', Dialect: 'MySQL' },
    { id: 4, sql, dialect: 'oracle' },
  ].map((line) => JSON.stringify(line));
  const file = join(folder, 'queries.jsonl');
  writeFileSync(file, `\uFEFF${[...lines, '', '{oops'].join('\r\n')}\r\n`);
  const { status, stdout, stderr } = await countersign([
    'check',
    ...contract,
    '--principal',
    'alice',
    '--jsonl',
    file,
  ]);
  const verdicts = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(verdicts.map(({ id, allowed }) => [id, allowed])).toEqual([
    ['a', true],
    [2, false],
    [3, true],
    [4, false],
    [null, false],
  ]);
  expect(stderr).toContain('queries.jsonl:6');
  expect(status).toBe(2);
});

it('does not take COUNTERSIGN_LENIENT=false for a yes', async () => {
  const check = async (value: string) =>
    (
      await countersign(['check', ...contract, '--principal', 'unlisted', 'SELECT id FROM main.orders'], {
        env: { COUNTERSIGN_LENIENT: value },
      })
    ).status;
  expect(await Promise.all(['false', '0', '', 'true'].map(check))).toEqual([1, 1, 1, 0]);
});

it('runs a query, and creates no Docket', async () => {
  const query = (...args: string[]) =>
    countersign(['query', ...contract, ...args], { env: { COUNTERSIGN_DB: db } });
  expect(
    JSON.parse((await query('--json', 'SELECT name, price FROM plans ORDER BY price')).stdout),
  ).toMatchObject({
    columns: ['name', 'price'],
    rows: [
      ['basic', 10],
      ['pro', 30],
    ],
  });
  expect((await query("SELECT char(27) || '[2J' AS shown")).stdout).toBe('shown\n---------\n\\u001b[2J\n');
  expect(await query('SELECT card FROM orders')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('blocked-column'),
  });
  expect(existsSync(join(folder, '.countersign'))).toBe(false);
});

it('says in one line, with no password, why it cannot run', async () => {
  const closed = `user:hunter2@127.0.0.1:${await freePort()}/shop`;
  const underAFile = `sqlite:${join(folder, 'contract.json', 'docket.sqlite')}`;
  const attempts = [
    ['query', '--contract', 'missing.yml', '--db', db, 'SELECT 1'],
    ['query', ...contract, '--db', `oracle://${closed}`, 'SELECT 1'],
    ['query', ...contract, '--db', `postgres://${closed}`, 'SELECT 1'],
    ['check', ...contract, '--db', `mysql://${closed}`, 'SELECT 1'],
    ['mcp', ...contract, '--db', 'sqlite:missing.db'],
    ['mcp', ...contract, '--db', db, '--docket', `postgres://${closed}`],
    ['mcp', ...contract, '--db', db, '--docket', underAFile],
    ['mcp', ...contract],
    ['check', ...contract, '--jsonl', '-'],
  ];
  for (const args of attempts) {
    const { status, stdout, stderr } = await countersign(args);
    expect({ status, stdout, lines: stderr.trim().split('\n').length }, args.join(' ')).toEqual({
      status: 2,
      stdout: '',
      lines: 1,
    });
    expect(stderr).not.toContain('hunter2');
  }
});
