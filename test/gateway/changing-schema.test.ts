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

    it.each([
      { added: 'card', rules: [CARD_RULE] },
      { added: 'tenant', rules: [TENANT_RULE] },
    ])('applies the rule on a new $added column to the very next read', async ({ added, rules }) => {
      const { alice, db } = await openShop({ engine, rules });
      const read = () => alice.call('run_query', { sql: 'SELECT * FROM plans' });
      expect((await read()).data?.row_count).toBe(2);
      await arrange(db, `ALTER TABLE plans ADD COLUMN ${added} VARCHAR(10) DEFAULT 'SECRET'`);
      expect((await read()).refusal?.kind).toBe('blocked');
    });
  });
}
