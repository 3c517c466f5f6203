import { expect, it } from 'vitest';
import { NEEDS } from '../engines/subjects.js';
import { describeWith } from '../support/needs.js';
import { CARD_RULE, openShop, SHOP, TENANT_RULE } from './shop.js';

for (const engine of ['duckdb', 'postgres'] as const) {
  describeWith(NEEDS[engine], `what ${engine} tells a caller`, () => {
    const sql = `${SHOP} INSERT INTO orders SELECT n, 'acme', '1', '' FROM generate_series(4, 5000) g(n); ANALYZE;`;
    const contract = { resources: { max_rows_scanned: 1000 } };
    const everyOrder = { sql: "SELECT SUM(id) FROM orders WHERE tenant = 'acme'" };

    it('refuses a scan past the limit, with the estimate', async () => {
      const { alice } = await openShop({ engine, sql, contract });
      const { refusal, text } = await alice.call('run_query', everyOrder);
      expect(refusal).toEqual({ kind: 'blocked', code: 'scan-limit' });
      expect(text).toMatch(/Estimated rows \d,\d{3} exceeds limit 1,000/);
      expect((await alice.call('inspect_query', everyOrder)).data).toMatchObject({
        valid: false,
        estimated_rows: expect.any(Number),
      });
      expect((await alice.call('run_query', { sql: 'SELECT price FROM plans' })).data?.row_count).toBe(2);
    });

    it('shows no estimate to a caller with row rules', async () => {
      const { alice } = await openShop({ engine, sql, contract, rules: [TENANT_RULE] });
      expect((await alice.call('run_query', everyOrder)).text).toContain(
        'Estimated rows exceeds limit 1,000',
      );
      expect((await alice.call('inspect_query', everyOrder)).data).not.toHaveProperty('estimated_rows');
    });

    it('withholds an error that quotes a value from a caller with rules, and from no other', async () => {
      const cast = { sql: 'SELECT CAST(note AS INTEGER) FROM orders' };
      expect((await (await openShop({ engine })).alice.call('run_query', cast)).text).toContain(
        'GLOBEX_SECRET',
      );
      const scrubbed = await (await openShop({ engine, rules: [CARD_RULE] })).alice.call('run_query', cast);
      expect(scrubbed.refusal).toEqual({ kind: 'error', code: 'query-failed' });
      expect(JSON.stringify(scrubbed)).not.toContain('GLOBEX_SECRET');
    });

    it('never suggests a blocked column for a misspelt one', async () => {
      const { alice } = await openShop({ engine, rules: [CARD_RULE] });
      for (const tool of ['run_query', 'inspect_query'])
        expect(JSON.stringify(await alice.call(tool, { sql: 'SELECT carx FROM orders' }))).not.toContain(
          'card',
        );
    });
  });
}
