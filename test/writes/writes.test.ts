import { expect, it } from 'vitest';
import { describeShop, reviewer } from './shop.js';

const toLyon = {
  key: { id: 1 },
  values: { city: 'Lyon', name: 'Ada L' },
  evidence: ["SELECT billing_city AS city FROM invoice WHERE id = 98 AND org = 'acme'"],
  reason: 'She moved.',
};

describeShop('a declared write', (open, engine) => {
  it('waits for a person, takes their correction, and runs once', async () => {
    const shop = await open();
    const filed = await shop.call('update_customer', toLyon);
    const entryId = String(filed.data?.entryId);
    expect(filed.data).toMatchObject({ status: 'pending', replayed: false });
    expect(filed.text).toContain('Nothing has changed yet');
    expect(filed.text).toContain(filed.reviewUrl);
    expect(JSON.stringify(filed)).not.toContain('Paris');
    expect(await shop.settled(entryId)).toMatchObject({
      proposer: 'support',
      reason: 'She moved.',
      key: { id: 1 },
      fields: [
        {
          name: 'name',
          before: 'Ada',
          after: 'Ada L',
          grade: 'Inferred',
          confidence: 0.5,
          vouchedFor: false,
        },
        { name: 'city', before: 'Paris', after: 'Lyon', grade: 'External', citations: [0] },
      ],
      citations: [{ sql: toLyon.evidence[0], row: ['Lyon'] }],
    });
    expect(await shop.value('SELECT city FROM customer WHERE id = 1')).toBe('Paris');

    expect(await shop.approve(entryId, { amendments: { name: 'Ada K' } })).toMatchObject({
      execution: 'executed',
    });
    expect(await shop.sql('SELECT name, city FROM customer WHERE id = 1')).toEqual([['Ada K', 'Lyon']]);
    await expect(shop.approve(entryId)).rejects.toMatchObject({ status: 409 });
    const status = await shop.call('get_write_status', { entryId });
    expect(status.data).toMatchObject({
      status: 'approved',
      execution: 'executed',
      corrections: { name: 'Ada K' },
    });
    expect(shop.errors).toEqual([]);
  });

  it('writes nothing to a row that changed, even in case alone, and tells only the reviewer what changed', async () => {
    const shop = await open();
    const entryId = await shop.propose('update_customer', toLyon);
    await shop.sql("UPDATE customer SET city = 'PARIS' WHERE id = 1");
    const { execution, outcome } = await shop.approve(entryId);
    expect(execution).toBe('failed');
    expect(outcome).toMatchObject({
      code: 'row-changed',
      changes: [{ field: 'city', expected: 'Paris', found: 'PARIS' }],
    });
    expect(await shop.sql('SELECT name, city FROM customer WHERE id = 1')).toEqual([['Ada', 'PARIS']]);
    const status = await shop.call('get_write_status', { entryId });
    expect(status.data).toMatchObject({ execution: 'failed', failure: { code: 'row-changed' } });
    expect(JSON.stringify(status)).not.toMatch(/paris/i);
  });

  it('is not held up by a change to a column that it does not set', async () => {
    const shop = await open();
    const entryId = await shop.propose('update_customer', toLyon);
    await shop.sql('UPDATE customer SET credit = 99 WHERE id = 1');
    expect((await shop.approve(entryId)).execution).toBe('executed');
  });

  it('succeeds when it sets the values that the row has', async () => {
    const shop = await open();
    const entryId = await shop.propose('update_customer', { key: { id: 1 }, values: { city: 'Paris' } });
    expect((await shop.approve(entryId)).execution).toBe('executed');
  });

  it('runs two inserts of one turn once each, however often the turn is replayed', async () => {
    const shop = await open();
    const calls = [3, 4].map((place) => ({ values: { invoice_id: 98, place, note: 'new' } }));
    const turn = () => Promise.all(calls.map((input) => shop.call('add_line', input)));
    const [first, second] = (await turn()).map(({ data }) => String(data?.entryId));
    await shop.approve(String(first));
    await turn();
    await shop.approve(String(second));
    for (const { data, text } of await turn()) {
      expect(data).toMatchObject({ replayed: true, status: 'approved', execution: 'executed' });
      expect(text).toContain('already filed');
    }
    await shop.writes.executeApproved();
    expect(await shop.sql("SELECT place FROM line WHERE note = 'new' ORDER BY place")).toEqual([[3], [4]]);
  });

  it('finds its entry whatever the reason, the evidence or the spelling, until the request_id is new', async () => {
    const shop = await open();
    const entryId = await shop.propose('update_customer', {
      key: { id: 1 },
      values: { credit: 7.5, city: 'Lyon' },
    });
    await shop.sql('DELETE FROM customer WHERE id = 1');
    const again = {
      key: { ID: '01' },
      values: { city: 'Lyon', credit: '7.50' },
      reason: 'x',
      evidence: ['nonsense'],
    };
    expect(await shop.propose('update_customer', again)).toBe(entryId);
    const fresh = await shop.call('update_customer', { ...again, request_id: 'second' });
    expect(fresh.refusal?.code).toBe('row-not-found');
  });

  it('keeps every type exact from proposal to table, and back again on undo', async () => {
    const shop = await open();
    const values = {
      flag: engine === 'mysql' ? 1 : true,
      born: '2024-02-29',
      seen: '2025-03-01T00:30:00.123456',
      sent: '2025-02-28T22:30:00.5Z',
      doc: { a: [1, 'two', null], 'b"': 0.1 },
      state: 'done',
      ratio: 0.1234567,
      price: { amount: '1234567890123.45', currency: 'EUR' },
      big: '-9007199254740993',
      bytes: '\\x00ff',
    };
    const key = { id: '9007199254740993' };
    const given = { ...values, flag: true, sent: '2025-03-01 00:30:00.500+02:00' };
    const first = await shop.approve(await shop.propose('edit_sample', { key, values: given }));
    expect(first.outcome?.message).toBe('The write was applied.');
    expect(await shop.sql('SELECT id, big FROM sample ORDER BY id')).toEqual([
      ['9007199254740992', null],
      ['9007199254740993', '-9007199254740993'],
    ]);

    const nulls = Object.fromEntries(Object.keys(values).map((name) => [name, null]));
    const emptied = await shop.approve(await shop.propose('edit_sample', { key, values: nulls }));
    expect(Object.fromEntries(emptied.fields.map(({ name, before }) => [name, before]))).toEqual(values);
    expect(await shop.value('SELECT count(doc) + count(price) + count(flag) FROM sample')).toBe(0);

    const undo = await shop.reviews.undo(reviewer('finance'), emptied.entryId);
    expect((await shop.approve(undo.entryId)).execution).toBe('executed');
    const before = await shop.sql('SELECT * FROM sample ORDER BY id');
    const deleted = await shop.approve(await shop.propose('delete_sample', { key }));
    expect(await shop.value('SELECT count(*) FROM sample')).toBe(1);
    await shop.approve((await shop.reviews.undo(reviewer('finance'), deleted.entryId)).entryId);
    expect(await shop.sql('SELECT * FROM sample ORDER BY id')).toEqual(before);
  });

  it('refuses every unfit value at once, and files nothing', async () => {
    const shop = await open();
    const values = { name: null, credit: '1.005', org: {}, constructor: 1 };
    const { refusal, text } = await shop.call('update_customer', { key: { id: 1.5 }, values });
    expect(refusal).toEqual({ kind: 'blocked', code: 'invalid-value' });
    for (const part of [
      'id must be a whole',
      'name cannot be NULL',
      'credit would be rounded',
      'org must be text',
      '"constructor"',
    ])
      expect(text).toContain(part);
    expect(await shop.reviews.count(reviewer('lead'))).toBe(0);
  });

  it('tells setting NULL from leaving a field out', async () => {
    const shop = await open();
    const entryId = await shop.propose('update_customer', {
      key: { id: 1 },
      values: { city: 'X', email: 'x', credit: null },
    });
    const view = await shop.approve(entryId, { amendments: { city: { $null: true }, email: null } });
    expect(view.fields.map(({ after, cleared }) => [after, cleared])).toEqual([
      [null, false],
      [null, true],
      [null, false],
    ]);
    expect(await shop.sql('SELECT city, email, credit FROM customer WHERE id = 1')).toEqual([
      [null, 'ada@example.com', null],
    ]);
    const { data } = await shop.call('get_write_status', { entryId });
    expect(data).toMatchObject({ corrections: { city: null }, notWritten: ['email'] });
  });

  it('keeps text as text', async () => {
    const shop = await open();
    const note = "'); -- \\' $1 ? 😀";
    await shop.approve(
      await shop.propose('edit_line', { key: { invoice_id: 98, place: 2 }, values: { note } }),
    );
    expect(await shop.sql('SELECT note FROM line ORDER BY invoice_id, place')).toEqual([
      ['first'],
      [note],
      [null],
    ]);
  });

  it("reports a broken constraint in plain words, and keeps the database's own from the agent", async () => {
    const shop = await open();
    // Neither is refused at proposal: the first rests on a hidden row, and the second is a correction.
    for (const [values, decision, code] of [
      [{ email: 'cy@example.com' }, {}, 'duplicate-value'],
      [{ credit: 1 }, { amendments: { credit: -1 } }, 'check-failed'],
    ] as const) {
      const { entryId, outcome } = await shop.approve(
        await shop.propose('update_customer', { key: { id: 1 }, values }),
        decision,
      );
      expect(outcome).toMatchObject({ code, message: expect.stringContaining('The database said') });
      const { text } = await shop.call('get_write_status', { entryId });
      expect(text).toContain(code);
      expect(text).not.toMatch(/cy@|constraint|database said/i);
    }
    expect(await shop.sql("SELECT outcome FROM countersign_applied WHERE entry_id <> 'database'")).toEqual([
      ['failed'],
      ['failed'],
    ]);
  });

  it('deletes a row that the card showed, but not one that changed since', async () => {
    const shop = await open();
    const key = { invoice_id: 98, place: 2 };
    const stale = await shop.propose('delete_line', { key });
    expect(await shop.view(stale)).toMatchObject({
      operation: 'delete',
      deletedRow: [{ name: 'note', value: 'second' }],
      card: { affidavit: { operationType: 'update', fields: [{ name: 'deleted', value: true }] } },
    });
    await shop.sql("UPDATE line SET note = 'edited' WHERE place = 2");
    expect((await shop.approve(stale)).outcome?.code).toBe('row-changed');
    expect((await shop.approve(await shop.propose('delete_line', { key, request_id: '2' }))).execution).toBe(
      'executed',
    );
    expect(await shop.value('SELECT count(*) FROM line')).toBe(2);
  });

  // DuckDB has no cascading foreign keys.
  it.skipIf(engine === 'duckdb')('cascades only where that is declared', async () => {
    const shop = await open();
    const key = { invoice_id: 98, place: 1 };
    expect((await shop.call('delete_line', { key })).refusal?.code).toBe('would-cascade');
    const childless = await shop.propose('delete_line', { key: { invoice_id: 98, place: 2 } });
    await shop.sql("INSERT INTO label VALUES (98, 2, 'late')");
    expect((await shop.approve(childless)).outcome?.code).toBe('would-cascade');

    const declared = await shop.approve(await shop.propose('purge_line', { key }));
    expect(declared.warnings.join()).toContain('.label');
    expect(await shop.sql('SELECT word FROM label')).toEqual([['late']]);
  });

  it('undoes a create by its generated key, and a delete under its old one', async () => {
    const shop = await open();
    const created = await shop.approve(
      await shop.propose('refund_invoice', { values: { invoice_id: 99, kind: 'late' } }),
    );
    const rows = await shop.sql('SELECT * FROM refund');
    expect(created.key).toEqual({ id: rows[0]?.[0] });
    expect((await shop.call('get_write_status', { entryId: created.entryId })).data?.key).toEqual(
      created.key,
    );

    const undo = await shop.reviews.undo(reviewer('finance'), created.entryId, 'A mistake.');
    expect(undo).toMatchObject({
      operation: 'delete',
      status: 'pending',
      proposer: 'finance',
      links: { undoes: created.entryId },
    });
    expect((await shop.reviews.undo(reviewer('lead'), created.entryId)).entryId).toBe(undo.entryId);
    await expect(shop.approve(undo.entryId, {}, 'finance')).rejects.toMatchObject({ status: 403 });
    await shop.approve(undo.entryId);
    expect(await shop.sql('SELECT * FROM refund')).toEqual([]);
    expect((await shop.view(created.entryId)).links.undos).toEqual([undo.entryId]);

    await shop.approve((await shop.reviews.undo(reviewer('finance'), undo.entryId)).entryId);
    expect(await shop.sql('SELECT * FROM refund')).toEqual(rows);
  });
});

describeShop("the contract's rules", (open) => {
  it("read another's row as not found", async () => {
    const shop = await open();
    const ask = (id: number, principal: string) =>
      shop.call('update_customer', { key: { id }, values: { city: 'X' } }, principal);
    const absent = await ask(4, 'support');
    expect(absent.refusal?.code).toBe('row-not-found');
    expect(await ask(3, 'support')).toEqual(absent);
    expect(await ask(1, 'stranger')).toEqual(absent);
    await shop.sql("UPDATE customer SET org = 'ACME' WHERE id = 2");
    expect(await ask(2, 'support')).toEqual(absent);
    expect((await shop.call('delete_customer', { key: { id: 2 } }, null)).refusal?.code).toBe(
      'row-not-found',
    );
  });

  it('hold before and after the change, for corrections too', async () => {
    const shop = await open();
    const move = (org: string) => ({ key: { id: 1 }, values: { org } });
    expect((await shop.call('update_customer', move('zeta'))).refusal?.code).toBe('outside-row-rules');
    const entryId = await shop.propose('update_customer', move('acme'));
    await expect(shop.approve(entryId, { amendments: { org: 'zeta' } })).rejects.toMatchObject({
      code: 'amendment-invalid',
    });

    const rename = await shop.propose('update_customer', { key: { id: 1 }, values: { name: 'Eve' } });
    await shop.approve(await shop.propose('update_customer', move('zeta'), 'group'));
    expect((await shop.approve(rename)).outcome?.code).toBe('row-missing');
    expect(await shop.sql('SELECT org, name FROM customer WHERE id = 1')).toEqual([['zeta', 'Ada']]);
  });

  it("put a new row among the proposer's own", async () => {
    const shop = await open();
    const refund = (values: object, principal: string) => shop.call('refund_invoice', { values }, principal);
    expect((await refund({ invoice_id: 99, org: 'zeta' }, 'support')).refusal?.code).toBe(
      'outside-row-rules',
    );
    expect((await refund({ invoice_id: 99 }, 'group')).text).toContain('org is required');
    expect((await refund({ invoice_id: 99, org: 'acme' }, 'stranger')).refusal?.code).toBe(
      'outside-row-rules',
    );
    await shop.approve(await shop.propose('refund_invoice', { values: { invoice_id: 99 } }));
    expect(await shop.sql('SELECT org FROM refund')).toEqual([['acme']]);
  });

  it("keep a blocked column from the agent, and off a deleted row's record", async () => {
    const shop = await open();
    const entryId = await shop.propose('update_customer', { key: { id: 1 }, values: { secret: 'reset' } });
    await shop.approve(entryId, { amendments: { secret: 'correct horse' } });
    const status = await shop.call('get_write_status', { entryId });
    expect(status.data).toMatchObject({ correctionsWithheld: ['secret'] });
    expect(JSON.stringify(status)).not.toMatch(/horse|swordfish/);

    const deleted = await shop.approve(await shop.propose('delete_customer', { key: { id: 1 } }));
    expect(deleted).toMatchObject({ execution: 'executed', withheld: ['secret'] });
    expect(JSON.stringify(await shop.storage.docket.get('default', deleted.entryId))).not.toContain('horse');
    await expect(shop.reviews.undo(reviewer('finance'), deleted.entryId)).rejects.toMatchObject({
      code: 'undo-impossible',
    });
  });
});
