import { expect, it, vi } from 'vitest';
import { arrange } from '../engines/subjects.js';
import { openFirm } from '../policy/firm.js';

const REVIEWER = { role: 'reviewer', name: 'dana', tenant: 'default' } as const;
const WRITE = `writes:
  - { name: edit, table: S.customers, operation: update, key: [id], fields: { name: {}, email: {} } }`;

it.each([
  ['masked', { access: `access: { masks: [{ column: S.customers.email, mask: redact }] }\n${WRITE}` }],
  ['blocked', { access: WRITE, rules: ['table: S.customers, query_check: { blocked_columns: [email] }'] }],
])('answers a resend alike whether or not a %s column has changed since', async (_, firm) => {
  const { gateway, manager, db } = await openFirm('sqlite', firm);
  const send = () => manager.call('edit', { key: { id: 1 }, values: { email: 'a@example.org' } });
  const entryId = String((await send()).data?.entryId);
  await gateway.reviews.decide(REVIEWER, entryId, { decision: 'approve' });
  await vi.waitFor(
    async () =>
      expect((await manager.call('get_write_status', { entryId })).data?.execution).toBe('executed'),
    { timeout: 60_000 },
  );
  const unchanged = await send();
  await arrange(db, "UPDATE customers SET email = 'b@example.org'");
  expect(await send()).toEqual(unchanged);
  expect(unchanged.refusal?.code).toBe('sent-before');
});

it('says which nulls it took for fields left out', async () => {
  const { manager } = await openFirm('sqlite', { access: WRITE });
  const { data } = await manager.call('edit', {
    key: { id: 1 },
    values: { name: 'Al', email: null },
    set_null: [],
  });
  expect(data?.warnings).toEqual([expect.stringContaining('Left as they are: email')]);
});
