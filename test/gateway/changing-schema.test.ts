import { expect, it } from 'vitest';
import { arrange, NEEDS } from '../engines/subjects.js';
import { describeWith } from '../support/needs.js';
import { CARD_RULE, openShop, TENANT_RULE } from './shop.js';

// No other process can change a DuckDB file that is open.
for (const engine of ['sqlite', 'postgres', 'mysql'] as const) {
  describeWith(NEEDS[engine], `a schema that changes under ${engine}`, () => {
    it('lets a new table be read at once', async () => {
      const { alice, db } = await openShop({ engine, tables: ['*'] });
      await alice.call('run_query', { sql: 'SELECT 1' });
      await arrange(db, 'CREATE TABLE fresh (n INTEGER); INSERT INTO fresh VALUES (4);');
      expect((await alice.call('run_query', { sql: 'SELECT n FROM fresh' })).data?.rows).toEqual([[4]]);
    });

    it('applies the rule on a new blocked column to the very next read', async () => {
      const { alice, db } = await openShop({ engine, rules: [CARD_RULE] });
      const read = () => alice.call('run_query', { sql: 'SELECT * FROM plans' });
      expect((await read()).data?.row_count).toBe(2);
      await arrange(db, "ALTER TABLE plans ADD COLUMN card VARCHAR(10) DEFAULT 'SECRET'");
      expect((await read()).refusal?.code).toBe('blocked-column');
    });

    it('applies the rule on a new tenant column to the very next read', async () => {
      const { alice, db } = await openShop({ engine, rules: [TENANT_RULE] });
      const read = () => alice.call('run_query', { sql: 'SELECT * FROM plans' });
      expect((await read()).refusal?.code).toBe('table-closed');
      await arrange(db, "ALTER TABLE plans ADD COLUMN tenant VARCHAR(10) DEFAULT 'SECRET'");
      expect((await read()).refusal?.code).toBe('missing-filter');
    });
  });
}
