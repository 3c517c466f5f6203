import { join } from 'node:path';
import { expect, it } from 'vitest';
import { countersign } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

it('tells the story, and its printed commands approve the writes', async () => {
  const demo = ['demo', '--once', '--dir', join(scratchFolder(), 'shop')];
  const { status, stdout } = await countersign(demo);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /scripted[\s\S]*blocked-column[\s\S]*145\.75[\s\S]*evidence-mismatch[\s\S]*Nothing has changed yet/,
  );
  const [north, south] = ['north', 'south'].map((store) => {
    const calls = stdout.matchAll(
      new RegExp(`${store}-agent → run_query\\n(.*?)gateway →\\n(.*?)\\n\\n`, 'gs'),
    );
    const [, sql, rows = ''] = [...calls].at(-1) ?? [];
    return { sql, rows: rows.match(/\S+ \S+ +\*{4}\d{4} +[\d.]+/g)?.map((row) => row.split(/ {2,}/)) };
  });
  expect(north?.rows).toEqual([
    ['Inês Carvalho', '****0142', '145.75'],
    ['Marta Nogueira', '****0109', '120'],
  ]);
  expect(south).toEqual({ sql: north?.sql, rows: [['Tomás Ribeiro', '****0177', '61.75']] });
  const approvals = stdout.match(/docket approve .*/g) ?? [];
  expect(approvals).toHaveLength(3);
  for (const approve of approvals) expect((await countersign(approve.split(' '))).status).toBe(0);
  const after = (await countersign(demo)).stdout;
  expect(after).toMatch(/Inês Carvalho +Rua do Souto 7 +Braga/);
  expect(after).toMatch(/customers +misspelt[\s─-]+82 +0\b/);
  expect(after).toMatch(/Olive oil, 1 l +2 +38\s+Sardines +6 +194/);
});
