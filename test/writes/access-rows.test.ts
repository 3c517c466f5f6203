import { expect, it } from 'vitest';
import { describeStores, manager } from './stores.js';

const set = (id: number, values: object) => ({ key: { id }, values });

describeStores("a write's own row", (open) => {
  it('is visible before the change, and a hidden row reads as a missing one', async () => {
    const stores = await open();
    const missing = await stores.call('edit_client', set(9, { name: 'Eve' }));
    expect(missing.refusal?.code).toBe('row-not-found');
    expect(await stores.call('edit_client', set(3, { name: 'Eve' }))).toEqual(missing);
    expect(await stores.refusal('move_item', set(101, { sale_id: 10 }))).toBe('row-not-found');
    expect(await stores.run('edit_client', set(3, { name: 'Eve' }), manager(2))).toBe('applied');

    const entryId = await stores.propose('move_item', set(100, { sale_id: 11 }));
    await stores.sql('UPDATE sale SET store_id = 2 WHERE id = 10');
    expect(await stores.outcome(entryId)).toBe('row-missing');
  });

  it('is visible after it, and a correction outside the listed values is refused at once', async () => {
    const stores = await open();
    const refused = await stores.call('edit_sale', set(10, { store_id: 2 }));
    expect(refused.text).toBe(
      'BLOCKED — outside-row-rules: The row would be outside your rows: store_id must be 1.',
    );
    const entryId = await stores.propose('edit_sale', set(10, { store_id: 2 }), manager(1, 2));
    await expect(stores.outcome(entryId, { store_id: 3 })).rejects.toMatchObject({
      code: 'amendment-invalid',
    });
    expect(await stores.outcome(entryId)).toBe('applied');
  });

  it.each([
    [{ weight: '9.5' }, true],
    [{ weight: '10' }, false],
    [{ due: '2026-02-01' }, true],
    [{ due: '2026-01-31' }, false],
    [{ due: null }, false],
    [{ author: 'ann', store_id: 1 }, true],
    [{ author: 'ANN' }, false],
    [{ author: 'ann ' }, false],
    [{ store_id: 2 }, false],
  ])('is judged by the whole condition, at proposal and once corrected: %j', async (values, stays) => {
    const stores = await open();
    expect(await stores.refusal('edit_note', set(1, values))).toBe(stays ? undefined : 'outside-row-rules');
    const harmless = { author: 'ann', store_id: 1, due: '2026-04-01', weight: 1 };
    const added = { values: { id: 2, ...harmless, ...values } };
    expect(await stores.refusal('add_note', added)).toBe(stays ? undefined : 'outside-row-rules');

    const amendments = 'due' in values && values.due === null ? { due: { $null: true } } : values;
    const outcome = await stores.outcome(await stores.propose('edit_note', set(1, harmless)), amendments);
    expect(outcome).toBe(stays ? 'applied' : 'outside-row-rules');
    expect(await stores.value('SELECT count(*) FROM note WHERE weight = 5')).toBe(stays ? 0 : 1);
  });

  it('is given the one value that the policy allows', async () => {
    const stores = await open();
    const view = await stores.approve(await stores.propose('add_client', { values: { id: 7 } }, manager(2)));
    expect(view.fields.find(({ name }) => name === 'store_id')).toMatchObject({
      after: 2,
      grade: 'Computed',
    });
    expect(await stores.value('SELECT store_id FROM client WHERE id = 7')).toBe(2);
    expect(await stores.refusal('add_client', { values: { id: 8 } }, manager(1, 2))).toBe(
      'outside-row-rules',
    );
  });

  it('is left to the executor where a default decides', async () => {
    const stores = await open();
    const note = (id: number, store_id: number) => ({
      values: { id, store_id, due: '2026-04-01', weight: 1 },
    });
    expect(await stores.run('add_note', note(2, 1))).toBe('outside-row-rules');
    expect(await stores.run('add_note', note(3, 2), { principal: 'bo' })).toBe('applied');
    expect(await stores.sql('SELECT id FROM note ORDER BY id')).toEqual([[1], [3]]);
  });

  it('is checked in a table with no key', async () => {
    const stores = await open();
    expect(await stores.refusal('add_visit', { values: { sale_id: 12 } })).toBe('outside-row-rules');
    const entryId = await stores.propose('add_visit', { values: { sale_id: 11 } });
    expect(await stores.outcome(entryId, { sale_id: 12 })).toBe('outside-row-rules');
    expect(await stores.run('add_visit', { values: { sale_id: 10 } })).toBe('applied');
    expect(await stores.sql('SELECT sale_id FROM visit')).toEqual([[10]]);
  });

  it('waits for the executor where the condition looks the row up in its own table', async () => {
    const stores = await open({
      edit: (text, s) =>
        text.replace(
          'slot, where: "TRUE"',
          `slot, where: "id IN (SELECT s.id FROM ${s}.slot s WHERE s.place = 1)"`,
        ),
    });
    expect(await stores.run('add_slot', { values: { id: 2, place: 1 } })).toBe('applied');
    expect(await stores.run('add_slot', { values: { id: 3, place: 3 } })).toBe('outside-row-rules');
  });

  it('may leave in a transfer, which can be undone and done again', async () => {
    const stores = await open();
    const storeOf = () => stores.value('SELECT store_id FROM client WHERE id = 4');
    expect(await stores.refusal('transfer_client', set(3, { store_id: 1 }))).toBe('row-not-found');
    const entryId = await stores.propose('transfer_client', set(4, { store_id: 2 }));
    expect([await stores.outcome(entryId), await storeOf()]).toEqual(['applied', 2]);
    expect(await stores.outcome(await stores.undo(entryId), { store_id: 2 })).toBe('outside-row-rules');
    const undoId = await stores.undo(entryId);
    expect([await stores.outcome(undoId), await storeOf()]).toEqual(['applied', 1]);
    expect([await stores.outcome(await stores.undo(undoId)), await storeOf()]).toEqual(['applied', 2]);
  });

  it("is not reached by an undo once it has become someone else's", async () => {
    const stores = await open();
    const entryId = await stores.propose('edit_client', set(4, { name: 'Eve' }));
    await stores.approve(entryId);
    await stores.sql('UPDATE client SET store_id = 2 WHERE id = 4');
    expect(await stores.outcome(await stores.undo(entryId))).toBe('row-missing');
  });

  it('is refused with the cause in a table that is closed, or that grants the caller nothing', async () => {
    const stores = await open();
    expect(await stores.refusal('edit_vault', set(1, { word: 'lead' }))).toBe('table-closed');
    expect(await stores.refusal('edit_client', set(1, { name: 'Eve' }), { principal: 'ann' })).toBe(
      'no-rows-granted',
    );
  });
});

describeStores('a row that a write names', (open, engine) => {
  it.each([
    ['a foreign key', 'edit_sale', 10, 'client_id', { own: 2, hidden: 3, missing: 9 }],
    ['part of a composite key', 'edit_slot', 1, 'place', { own: 3, hidden: 2, missing: 4 }],
    ['a through with no declared key', 'move_item', 100, 'sale_id', { own: 11, hidden: 12, missing: 99 }],
  ])('by %s is visible, and a hidden one reads as a missing one', async (_, write, id, field, rows) => {
    const stores = await open();
    const refusal = await stores.call(write, set(id, { [field]: rows.missing }));
    expect(refusal.refusal?.code).toBe('reference-not-found');
    expect(await stores.call(write, set(id, { [field]: rows.hidden }))).toEqual(refusal);

    const failures = [];
    for (const value of [rows.hidden, rows.missing]) {
      const entryId = await stores.propose(write, { ...set(id, { [field]: rows.own }), request_id: value });
      await stores.outcome(entryId, { [field]: value });
      failures.push((await stores.call('get_write_status', { entryId })).data?.failure);
    }
    expect(failures[0]).toMatchObject({ code: 'broken-reference' });
    expect(failures[1]).toEqual(failures[0]);
    expect(await stores.run(write, set(id, { [field]: rows.own }))).toBe('applied');
    expect(await stores.run(write, set(id, { [field]: null }))).toBe('applied');
  });

  it('is checked again when the write runs', async () => {
    const stores = await open();
    const entryId = await stores.propose('edit_sale', set(10, { client_id: 4 }));
    await stores.sql('UPDATE client SET store_id = 2 WHERE id = 4');
    expect(await stores.outcome(entryId)).toBe('broken-reference');
  });

  it('is not made visible by the write that names it', async () => {
    const stores = await open({
      edit: (text, s) =>
        text.replace(
          '[manager], where: "store_id IN (:store_ids)"',
          `[manager], where: "id IN (SELECT client_id FROM ${s}.sale WHERE store_id IN (:store_ids)) AND store_id IN (:store_ids)"`,
        ),
    });
    const entryId = await stores.propose('edit_sale', set(10, { client_id: 2 }));
    expect(await stores.outcome(entryId, { client_id: 4 })).toBe('broken-reference');
  });

  it('is checked after the change where a default gives part of the key', async () => {
    const stores = await open();
    const outcomes = [];
    for (const place of [2, 4, 3]) outcomes.push(await stores.run('add_slot', { values: { id: 2, place } }));
    expect(outcomes).toEqual(['broken-reference', 'broken-reference', 'applied']);
  });

  it('may be any row under any_row, and a shared one, but none of a closed table', async () => {
    const stores = await open();
    expect(await stores.run('refer_sale', set(10, { client_id: 3 }))).toBe('applied');
    expect(await stores.run('add_item', { values: { id: 1, sale_id: 10, product_id: 1 } })).toBe('applied');
    const closed = await stores.call('add_item', { values: { id: 2, sale_id: 10, vault_id: 1 } });
    expect(closed.text).toMatch(/reference-not-found.*any_row: true/);
  });

  it('may stay hidden while other columns change, and be named again by an undo', async () => {
    const stores = await open();
    expect(await stores.run('edit_sale', set(11, { memo: 'x' }))).toBe('applied');
    for (const [write, input] of [
      ['edit_sale', set(11, { client_id: 1 })],
      ['delete_sale', { key: { id: 11 } }],
    ] as const) {
      const entryId = await stores.propose(write, input);
      await stores.approve(entryId);
      const undoId = await stores.undo(entryId);
      await expect(stores.outcome(undoId, { client_id: 2 })).rejects.toMatchObject({
        code: 'amendment-invalid',
      });
      expect(await stores.outcome(undoId)).toBe('applied');
      expect(await stores.value('SELECT client_id FROM sale WHERE id = 11')).toBe(3);
    }
  });

  it('is not named by an undo if it was hidden only later', async () => {
    const stores = await open();
    const entryId = await stores.propose('edit_sale', set(13, { client_id: 1 }));
    await stores.approve(entryId);
    await stores.sql('UPDATE client SET store_id = 2 WHERE id = 2');
    expect(await stores.outcome(await stores.undo(entryId))).toBe('broken-reference');
  });

  if (engine !== 'duckdb')
    it('may be the new row itself', async () => {
      const stores = await open();
      const values = { id: 2, reply_to: 2, author: 'ann', store_id: 1, due: '2026-04-01', weight: 1 };
      expect(await stores.run('add_note', { values })).toBe('applied');
    });
});

describeStores('a source', (open) => {
  it("is read under the proposer's policy, both times, and is shown without it", async () => {
    const stores = await open();
    expect(await stores.refusal('copy_name', set(10, { client_id: 3 }))).toBe('evidence-not-one-row');
    const entryId = await stores.propose('copy_name', set(10, { client_id: 4 }));
    const [citation] = (await stores.view(entryId)).citations;
    expect(citation?.sql.replace(/["`]/g, '')).toBe(
      `SELECT name, id FROM ${stores.schema}.client WHERE id = 4 LIMIT 2`,
    );
    await stores.sql('UPDATE client SET store_id = 2 WHERE id = 4');
    expect(await stores.outcome(entryId)).toBe('source-changed');
  });
});

const underRule = (table: string) => (_: string, s: string) =>
  `
version: "1.0"
name: stores
semantic:
  allowed_tables: [{ schema: ${s}, tables: [client, sale] }]
  rules:
    - name: own_store
      description: An agent sees its own store.
      enforcement: block
      ${table && `table: ${s}.${table}`}
      query_check: { required_filter_values: { column: store_id, values_by_principal: { ann: [1] } } }
writes:
  - { name: edit_sale, table: ${s}.sale, operation: update, key: [id], fields: { client_id: {} } }
  - { name: add_client, table: ${s}.client, operation: create, key: [id], fields: { name: {} } }
`;

describeStores('under required_filter_values', (open) => {
  const ann = { principal: 'ann' };

  it("a row cannot be pointed at another tenant's", async () => {
    const stores = await open({ edit: underRule('') });
    const missing = await stores.call('edit_sale', set(10, { client_id: 9 }), ann);
    expect(missing.refusal?.code).toBe('reference-not-found');
    expect(await stores.call('edit_sale', set(10, { client_id: 3 }), ann)).toEqual(missing);
    const entryId = await stores.propose('edit_sale', set(10, { client_id: 2 }), ann);
    expect(await stores.outcome(entryId, { client_id: 3 })).toBe('broken-reference');
  });

  it('the tenant that the gateway fills in may refer to a table that no rule covers', async () => {
    const stores = await open({ edit: underRule('') });
    expect(await stores.run('add_client', { values: { id: 7 } }, ann)).toBe('applied');
  });

  it('a table that refers to the ruled one is closed', async () => {
    const stores = await open({ edit: underRule('client') });
    expect(await stores.refusal('edit_sale', set(10, { client_id: 2 }), ann)).toBe('table-closed');
  });
});
