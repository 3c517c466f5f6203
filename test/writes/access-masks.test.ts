import { expect, it } from 'vitest';
import { HAS_SHAPE } from '../../src/writes/values/mask-shapes.js';
import { describeStores } from './stores.js';

const headOffice = { principal: 'hal', roles: ['head_office'], attributes: { store_ids: [1, 2] } };
const set = (id: number, values: object) => ({ key: { id }, values });

it("tells a hash mask's shape from other text", () => {
  expect(['ab'.repeat(32), 'ab'.repeat(31), 'xy'.repeat(32)].map(HAS_SHAPE.hash)).toEqual([
    true,
    false,
    false,
  ]);
});

describeStores('a masked column', (open) => {
  it('is not written back as the agent read it', async () => {
    const stores = await open();
    const [row] = await stores.read('SELECT email, phone, born, remark, credit FROM client WHERE id = 1');
    expect(row).toEqual(['a***@example.org', '****0142', '1990-01-01', null, 1200]);
    for (const [index, field] of ['email', 'phone', 'born', 'remark', 'credit'].entries())
      expect(await stores.refusal('edit_client', set(1, { [field]: row?.[index] })), field).toBe(
        'masked-value',
      );
    expect(await stores.refusal('edit_client', set(2, { phone: '****' }))).toBe('masked-value');
    expect(await stores.refusal('add_client', { values: { id: 7, email: 'z***@example.org' } })).toBe(
      'masked-value',
    );
    expect(await stores.refusal('edit_client', set(1, { name: '****' }))).toBeUndefined();
  });

  it('takes a real value, with the same answers whether or not it is the stored one', async () => {
    const stores = await open();
    for (const [phone, credit] of [
      ['555-0142', 1234],
      ['555-0199', 1300],
    ]) {
      const filed = await stores.call('edit_client', set(1, { phone, credit }));
      expect(Object.keys(filed.data ?? {}).sort()).toEqual([
        'entryId',
        'execution',
        'expiresAt',
        'message',
        'replayed',
        'reviewUrl',
        'status',
        'write',
      ]);
      expect(await stores.outcome(String(filed.data?.entryId))).toBe('applied');
    }
    expect(await stores.sql('SELECT phone, credit FROM client WHERE id = 1')).toEqual([['555-0199', 1300]]);
  });

  it('is kept from the agent when a reviewer corrects it, and takes no mask from the reviewer', async () => {
    const stores = await open();
    const input = set(4, { phone: '555-0000', name: 'Eve' });
    const entryId = await stores.propose('edit_client', input);
    await expect(stores.outcome(entryId, { phone: '****0142' })).rejects.toMatchObject({
      code: 'amendment-invalid',
    });
    await stores.outcome(entryId, { phone: '555-7777', name: 'Eva' });
    const status = await stores.call('get_write_status', { entryId });
    expect(status.data).toMatchObject({ corrections: { name: 'Eva' }, correctionsWithheld: ['phone'] });
    // An answer that depended on the row would tell whether the hidden value has changed since.
    const resent = await stores.call('edit_client', input);
    expect(resent.data).toMatchObject({ code: 'sent-before', entryId });
    expect(JSON.stringify([status, resent])).not.toContain('555-7777');
  });

  it('vouches for nothing, and gives no mismatch', async () => {
    const stores = await open();
    const cite = (memo: string) => ({
      ...set(10, { memo }),
      evidence: ['SELECT email AS memo FROM client WHERE id = 1'],
    });
    for (const memo of ['a***@example.org', 'ada@example.org', 'other@example.org']) {
      const view = await stores.view(await stores.propose('edit_sale', cite(memo)));
      expect(view.fields[0]?.grade).toBe('Inferred');
      expect(view.warnings.join()).toContain('proves nothing about memo');
      expect(view.citations[0]?.row).toEqual(['a***@example.org']);
    }
    const unmasked = await stores.view(
      await stores.propose('edit_sale', cite('ada@example.org'), headOffice),
    );
    expect(unmasked.fields[0]?.grade).toBe('External');
  });

  it('is no source, match or key', async () => {
    const stores = await open();
    expect(await stores.refusal('copy_email', set(10, { client_id: 1 }))).toBe('evidence-blocked');
    for (const memo of ['ada@example.org', 'a***@example.org', 'nobody@example.org'])
      expect(await stores.refusal('find_client', set(10, { memo }))).toBe('evidence-blocked');
    const byEmail = { key: { email: 'di@example.org' }, values: { name: 'Eve' } };
    expect(await stores.refusal('edit_by_email', byEmail)).toBe('key-blocked');
    expect(await stores.run('edit_by_email', byEmail, headOffice)).toBe('applied');
    expect(await stores.run('copy_email', set(10, { client_id: 2 }), headOffice)).toBe('applied');
    expect(await stores.value('SELECT memo FROM sale WHERE id = 10')).toBe('bob@example.org');
  });

  it('cannot be guessed at through a column that refers to it', async () => {
    const stores = await open({
      edit: (text, s) =>
        text.replace(
          `visit, through: { sale_id: ${s}.sale.id }`,
          `visit, through: { word: ${s}.client.phone }`,
        ),
    });
    const right = await stores.propose('add_visit', { values: { word: '555-0142' } });
    const wrong = await stores.propose('add_visit', { values: { word: '111-0142' } });
    expect([await stores.outcome(right), await stores.outcome(wrong)]).toEqual([
      'applied',
      'broken-reference',
    ]);
  });

  it('cannot be guessed at through a condition that compares it with a field', async () => {
    const stores = await open({
      edit: (text) =>
        text.replace('[manager], where: "', '[manager], where: "length(name) < length(email) AND '),
    });
    const short = await stores.propose('edit_client', set(4, { name: 'x'.repeat(13) }));
    const long = await stores.propose('edit_client', set(4, { name: 'x'.repeat(14) }));
    expect([await stores.outcome(long), await stores.outcome(short)]).toEqual([
      'outside-row-rules',
      'applied',
    ]);
  });

  it('gets its real value back when a delete is undone', async () => {
    const stores = await open();
    const entryId = await stores.propose('delete_client', { key: { id: 4 } });
    await stores.approve(entryId);
    expect(await stores.outcome(await stores.undo(entryId))).toBe('applied');
    expect(await stores.value('SELECT email FROM client WHERE id = 4')).toBe('di@example.org');
  });
});
