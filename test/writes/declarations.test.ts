import { expect, it } from 'vitest';
import { SetupError } from '../../src/common/setup-error.js';
import { callerNamed } from '../support/caller.js';
import { describeShop } from './shop.js';

describeShop(
  'declarations',
  (open) => {
    it('are checked against the catalog, with every fault at once', async () => {
      const edit = (text: string) => `${text}
  - { name: a, table: main.custmer, operation: delete, key: [id] }
  - { name: b, table: main.customer, operation: update, key: [name], fields: { citty: {}, city: { currency: EUR }, CITY: {} } }
  - { name: c, table: main.invoice, operation: create, fields: { total: { evidence_from: [main.refund.amont] } } }
  - name: d
    table: main.customer
    operation: update
    key: [id]
    fields: { credit: {} }
    standing_orders: [{ id: o, version: "1", when: { credit: [1.234] } }]`;
      const error = await open({ edit }).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(SetupError);
      for (const part of [
        'a: The database has no table main.custmer. Did you mean "main.customer"?',
        'b: The key [name] is not unique in main.customer. Use [id] or [email].',
        'no column citty',
        'Money needs a decimal',
        'city and CITY are the same column',
        'c: A new row needs a value for customer_id',
        'no column amont',
        'd: Standing Order o lists 1.234 for credit, which would be rounded',
      ])
        expect(error.message).toContain(part);
    });

    it('become tools for the principals that may use them, with schemas from the catalog', async () => {
      const shop = await open();
      const names = (principal: string | null) => shop.tools(principal).map(({ name }) => name);
      for (const principal of ['intern', null]) expect(names(principal)).not.toContain('update_customer');
      const caller = { caller: callerNamed('intern') };
      await expect(shop.writes.propose('update_customer', caller, {})).rejects.toMatchObject({
        code: 'write-not-allowed',
      });

      const schema = (name: string) => shop.tools().find((tool) => tool.name === name)?.inputSchema;
      expect(schema('update_customer')).toMatchObject({
        required: ['key'],
        properties: {
          key: { required: ['id'] },
          values: {
            properties: { name: { type: 'string', maxLength: 20 }, city: { type: 'string' } },
          },
        },
      });
      expect(schema('refund_invoice')).toMatchObject({
        properties: { values: { required: ['invoice_id'] } },
      });
    });

    it('name no column in a schema or a refusal that the caller may not read', async () => {
      const shop = await open({
        edit: (text) => text.replaceAll('[main.invoice.billing_city]', '[main.label.word]'),
      });
      const refusal = await shop.call('move_customer', { key: { id: 1 }, values: { city: 'X' } });
      expect(refusal.refusal?.code).toBe('evidence-required');
      expect(JSON.stringify([shop.tools(), refusal])).not.toContain('label');
    });

    it('cannot find a row by a blocked column', async () => {
      const edit = (text: string) =>
        `${text.replace('[secret]', '[email]')}\n  - { name: by_email, table: main.customer, operation: delete, key: [email] }`;
      const shop = await open({ edit });
      expect((await shop.call('by_email', { key: { email: 'ada@example.com' } })).refusal?.code).toBe(
        'key-blocked',
      );
    });

    it('let no order fire on a range that has no source', async () => {
      const shop = await open({
        edit: (text) => text.replace('{ amount: { max: 5 } }', '{ invoice_id: { max: 500 } }'),
      });
      const { status, warnings } = await shop.view(
        await shop.propose('refund_invoice', { values: { invoice_id: 98 } }),
      );
      expect([status, warnings]).toEqual(['pending', [expect.stringContaining('range')]]);
    });
  },
  ['sqlite'],
);

describeShop(
  'a table without transactions',
  (open, _engine, target) => {
    it('is refused', async () => {
      await target.database.writer?.transaction((each) => each.execute('ALTER TABLE sample ENGINE = MyISAM'));
      await expect(open()).rejects.toThrow(/sample has no transactions/);
    });
  },
  ['mysql'],
);
