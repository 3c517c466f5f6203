import { expect, it } from 'vitest';
import { createdWith, describeEngine, ENGINES } from '../engines/subjects.js';
import { governed, QUICK, SHOP, slowOn } from './support.js';

for (const name of ENGINES) {
  describeEngine(name, SHOP, (shop) => {
    it("answers another caller, and refuses a flood's tail, while its slow queries run", async () => {
      const { ending, reader } = await governed(shop.url);
      const ended: string[] = [];
      const stops = Array.from({ length: 200 }, () => new AbortController());
      const flood = stops.map(async ({ signal }) =>
        ended.push(await ending(slowOn(shop.url), 'greedy', signal)),
      );
      expect(await ending(QUICK)).toBe('rows');
      await reader.catalog();
      await expect.poll(() => ended.length, { timeout: 30_000 }).toBeGreaterThan(150);
      expect(new Set(ended)).toEqual(new Set(['busy']));
      expect(await ending(QUICK, 'greedy')).toBe('busy');
      for (const stop of stops.reverse()) stop.abort();
      await Promise.all(flood);
      expect(new Set(ended)).toEqual(new Set(['busy', 'cancelled']));
      expect(await ending(QUICK, 'greedy')).toBe('rows');
    });
  });
}

it('commits a write to SQLite past a running read, which then starts again', async () => {
  const url = await createdWith('sqlite', SHOP);
  const { ending, run, writer } = await governed(url, { writable: true });
  // It has no end until the write is in.
  const waiting = run(`WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r, plans WHERE name <> 'new')
    SELECT count(*) FROM r`);
  expect(await ending(QUICK, 'bo')).toBe('rows');
  await writer.transaction(({ execute }) => execute(`UPDATE plans SET name = 'new'`));
  expect(await waiting).toMatchObject({ result: { rows: [[1]] } });
});
