import { expect, it } from 'vitest';
import { describeShop, reviewer } from './shop.js';

// Each returns one row, whose `city` is a value that the agent picked: either "Atlantis" or a real "Oslo".
const MADE_UP = {
  'a literal': "SELECT 'Atlantis' AS city",
  'a literal beside a table': "SELECT 'Atlantis' AS city FROM invoice WHERE id = 98",
  'a CTE named like the column':
    "WITH t AS (SELECT 'Atlantis' AS billing_city) SELECT billing_city AS city FROM t",
  'a CTE named like the table':
    "WITH invoice AS (SELECT 'Atlantis' AS billing_city) SELECT billing_city AS city FROM invoice",
  'a subquery named like the table':
    "SELECT invoice.billing_city AS city FROM (SELECT 'Atlantis' AS billing_city) invoice",
  'a second UNION arm': "SELECT billing_city AS city FROM invoice WHERE id = 0 UNION ALL SELECT 'Atlantis'",
  'a first UNION arm': "SELECT 'Atlantis' AS city UNION SELECT billing_city FROM invoice WHERE id = 0",
  'a UNION in a CTE':
    "WITH t AS (SELECT billing_city FROM invoice WHERE id = 0 UNION SELECT 'Atlantis') SELECT billing_city AS city FROM t",
  VALUES: "WITH t (billing_city) AS (VALUES ('Atlantis')) SELECT billing_city AS city FROM t",
  CASE: "SELECT CASE WHEN id = 0 THEN billing_city ELSE 'Atlantis' END AS city FROM invoice WHERE id = 98",
  COALESCE:
    "SELECT COALESCE(NULLIF(billing_city, billing_city), 'Atlantis') AS city FROM invoice WHERE id = 98",
  'a cast': "SELECT CAST('Atlantis' AS CHAR(8)) AS city FROM invoice WHERE id = 98",
  'a cast of the column': 'SELECT CAST(billing_city AS CHAR(4)) AS city FROM invoice WHERE id = 99',
  'a scalar subquery': "SELECT (SELECT 'Atlantis') AS city FROM invoice WHERE id = 98",
  'USING, from the left':
    "SELECT billing_city AS city FROM (SELECT 'Atlantis' AS billing_city) t LEFT JOIN invoice USING (billing_city)",
  'USING, from the right':
    "SELECT billing_city AS city FROM invoice RIGHT JOIN (SELECT 'Atlantis' AS billing_city) t USING (billing_city)",
  'USING, as a pin':
    "SELECT billing_city AS city FROM invoice JOIN (SELECT 'Oslo' AS billing_city) t USING (billing_city)",
  'the REPLACE function':
    "SELECT REPLACE(billing_city, 'Lyon', 'Atlantis') AS city FROM invoice WHERE id = 98",
  'a pin': "SELECT billing_city AS city FROM invoice WHERE billing_city = 'Oslo'",
  'a pin by IN': "SELECT billing_city AS city FROM invoice WHERE billing_city IN ('Oslo', 'x')",
  'a pin by LIKE': "SELECT billing_city AS city FROM invoice WHERE billing_city LIKE 'Osl%'",
  'a pin by range':
    "SELECT billing_city AS city FROM invoice WHERE billing_city >= 'Oslo' AND billing_city <= 'Oslo'",
  'a pin outside a subquery':
    "SELECT city FROM (SELECT billing_city AS city FROM invoice) t WHERE city = 'Oslo'",
  'a pin on a twin':
    "SELECT a.billing_city AS city FROM invoice a JOIN invoice b ON a.id = b.id WHERE b.billing_city = 'Oslo'",
  'a pin in a subquery':
    "SELECT billing_city AS city FROM invoice WHERE id IN (SELECT id FROM invoice WHERE billing_city = 'Oslo')",
  'a pin by HAVING':
    "SELECT billing_city AS city FROM invoice GROUP BY billing_city HAVING billing_city = 'Oslo'",
  'a pin by ordering': "SELECT billing_city AS city FROM invoice ORDER BY billing_city = 'Oslo' DESC LIMIT 1",
};

const DUCKDB_ONLY = {
  'a star with REPLACE':
    "SELECT billing_city AS city FROM (SELECT * REPLACE ('Atlantis' AS billing_city) FROM invoice WHERE id = 98) t",
};

describeShop('a citation', (open, engine) => {
  const cite = (city: string | null, sql: string) => ({
    key: { id: 1 },
    values: { city },
    evidence: [sql],
    request_id: sql,
  });

  it('earns nothing for a value that the agent made up or picked', async () => {
    const shop = await open();
    for (const [name, sql] of Object.entries({ ...MADE_UP, ...(engine === 'duckdb' && DUCKDB_ONLY) })) {
      const input = cite(sql.includes('Atlantis') ? 'Atlantis' : 'Oslo', sql);
      const { fields, card } = await shop.view(await shop.propose('update_customer', input, 'staff'));
      expect([name, fields[0]?.grade, card.warnings]).toEqual([
        name,
        'Inferred',
        [expect.stringContaining('proves nothing')],
      ]);
      expect([name, (await shop.call('move_customer', input, 'staff')).refusal?.code]).toEqual([
        name,
        'evidence-required',
      ]);
    }
  });

  it('earns nothing from an unrelated column, or from the NULL of an outer join', async () => {
    const shop = await open();
    for (const input of [
      cite('Bob', 'SELECT name AS city FROM customer WHERE id = 2'),
      cite(
        null,
        'SELECT i.billing_city AS city FROM customer c LEFT JOIN invoice i ON i.id = c.id WHERE c.id = 1',
      ),
    ])
      expect((await shop.view(await shop.propose('update_customer', input, 'staff'))).fields[0]?.grade).toBe(
        'Inferred',
      );
  });

  it('earns External for a stored column, through any scope', async () => {
    const shop = await open();
    for (const sql of [
      'SELECT billing_city AS CITY, total AS credit FROM invoice WHERE id = 98',
      'WITH t AS (SELECT * FROM invoice) SELECT city, credit FROM (SELECT id, billing_city AS city, total AS credit FROM t) u WHERE id = 98',
      "SELECT i.billing_city AS city, i.total AS credit FROM invoice i JOIN customer c ON c.id = i.customer_id WHERE c.name = 'Ada' ORDER BY i.id LIMIT 1",
    ]) {
      const input = { ...cite('Lyon', sql), values: { city: 'Lyon', credit: 3.98 } };
      const { card } = await shop.view(await shop.propose('update_customer', input, 'staff'));
      const external = { provenance: { current: { source: 'External', binding: { kind: 'external-ref' } } } };
      expect(card.affidavit.fields).toMatchObject([external, external]);
    }
  });

  it('is refused when the stored value differs, or the query does not find one row', async () => {
    const shop = await open();
    const ask = (sql: string) => shop.call('update_customer', cite('lyon', sql), 'staff');
    const wrong = await ask('SELECT billing_city AS city FROM invoice WHERE id = 98');
    expect(wrong.refusal?.code).toBe('evidence-mismatch');
    expect(wrong.text).toMatch(/"lyon".*"Lyon"/);
    for (const where of ['id = 0', 'id > 0'])
      expect((await ask(`SELECT billing_city AS city FROM invoice WHERE ${where}`)).refusal?.code).toBe(
        'evidence-not-one-row',
      );
    expect(await shop.reviews.count(reviewer('lead'))).toBe(0);
  });

  it('shows nothing that the principal may not read', async () => {
    const shop = await open();
    for (const sql of [
      "SELECT secret AS city FROM customer WHERE id = 1 AND org = 'acme'",
      'SELECT billing_city AS city FROM invoice WHERE id = 100',
      "SELECT billing_city AS city FROM invoice WHERE id = 100 AND org = 'zeta'",
      "SELECT billing_city AS city FROM invoice WHERE id = 100 AND org = 'acme'",
      "SELECT billing_city AS city FROM invoice WHERE CAST(billing_city AS DECIMAL) = 1 AND id = 100 AND org = 'acme'",
      'SELECT word AS city FROM label',
      'SELECT detail AS city FROM countersign_applied',
      'DELETE FROM invoice',
    ]) {
      const result = await shop.call('update_customer', cite('Atlantis', sql));
      expect(result.refusal?.code).toMatch(/^evidence-(blocked|not-one-row|failed)$/);
      expect(JSON.stringify(result)).not.toMatch(/swordfish|Zurich|gift/);
    }
  });

  it("is not needed for a value in the user's own words", async () => {
    const shop = await open();
    const input = { key: { id: 1 }, values: { city: 'Lyon', name: 'Ada L', credit: 5 } };
    const { data } = await shop.call('update_customer', input, 'support', 'I moved to lyon, and 5 is fine.');
    const { fields } = await shop.view(String(data?.entryId));
    expect(fields.map(({ grade }) => grade)).toEqual(['Inferred', 'Conversation', 'Conversation']);
  });
});
