import { createHash } from 'node:crypto';
import { expect, it, vi } from 'vitest';
import type { AuditQuery, CallEvent } from '../../src/audit/audit-log.js';
import { openStorage } from '../../src/stores/open-storage.js';
import { countersign } from '../support/cli.js';
import { collect, describeOnEachStore, manualClock, onDocket, openForTest } from '../support/storage.js';

const DAY = 86_400_000;
const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');
const read = (n: number, tenant = 'acme', kind: CallEvent['kind'] = 'read'): CallEvent => ({
  kind,
  tenant,
  principal: 'analyst',
  contractDigest: 'sha256:abc',
  detail: { sql: `SELECT ${n}` },
});

describeOnEachStore('the audit log', (freshUrl) => {
  /** Ten records, a day apart: the odd ones are acme's and the even ones globex's. */
  async function tenRecords() {
    const url = await freshUrl();
    const clock = manualClock('2025-09-04T09:00:00.000Z');
    const storage = await openForTest(url, { clock });
    for (let n = 1; n <= 10; n++) {
      await storage.audit.record(read(n, n % 2 ? 'acme' : 'globex'));
      clock.advance(DAY);
    }
    await storage.audit.flush();
    const daysAgo = (days: number) => new Date(clock.now().getTime() - days * DAY);
    return { url, storage, audit: storage.audit, daysAgo };
  }
  const alter = (seq: number) =>
    `UPDATE countersign.audit SET content = replace(content, 'analyst', 'nobody') WHERE seq = ${seq}`;

  it('lists by tool, table, rule and time, a page at a time', async () => {
    const { audit, daysAgo } = await tenRecords();
    const details = [
      {
        tool: 'run_query',
        sql: 'SELECT 1 FROM v',
        tables: ['Main.Orders'],
        findings: [{ rule: 'No_Émails' }],
      },
      { tool: 'run_query', sql: "SELECT 'orders no_émails' FROM t", tables: ['main.back_orders'] },
      { tool: 'run_query', sql: 'SELECT email FROM "Orders"', code: 'blocked-column', rule: 'no_émails' },
      { tool: 'describe_table', schema: 'main', table: 'orders' },
      { tool: 'run_query', sql: 'SELECT * FROM back_orders', code: 'select-star' },
    ];
    for (const detail of details) await audit.record({ ...read(0), detail });
    const found = async (filter: Partial<AuditQuery>) => {
      const seqs: number[] = [];
      for (let before: number | null | undefined; before !== null; ) {
        const page = await audit.list({ tenant: 'acme', limit: 1, before, ...filter });
        seqs.push(...page.items.map(({ seq }) => seq));
        before = page.next;
      }
      return seqs;
    };
    expect(await found({ table: 'orders' })).toEqual([14, 13, 11]);
    expect(await found({ table: 'main.orders', tool: 'RUN_QUERY' })).toEqual([13, 11]);
    expect(await found({ rule: 'no_émails' })).toEqual([13, 11]);
    expect(await found({ rule: 'select-star' })).toEqual([15]);
    expect(await found({ table: '%' })).toEqual([]);
    expect(await found({ from: daysAgo(8), until: daysAgo(4) })).toEqual([5, 3]);
  });

  it('exports a chain that can be checked by the documented formula alone', async () => {
    const { audit } = await tenRecords();
    let previous = '0'.repeat(64);
    for await (const { seq, hash, ...content } of audit.export()) {
      expect(hash).toBe(sha256(`${previous}:${seq}:${sha256(JSON.stringify(content))}`));
      previous = hash;
    }
    expect(await audit.verify()).toMatchObject({ ok: true, checked: 10, head: { seq: 10, hash: previous } });
  });

  it.each([
    ['changed content', alter(4), 'altered', 4],
    ['content that is not JSON', "UPDATE countersign.audit SET content = '{' WHERE seq = 4", 'altered', 4],
    ['a changed hash', "UPDATE countersign.audit SET hash = 'x' WHERE seq = 4", 'altered', 4],
    [
      'a record hidden from its tenant',
      "UPDATE countersign.audit SET tenant = 'x' WHERE seq = 4",
      'altered',
      4,
    ],
    ['a record hidden from its kind', "UPDATE countersign.audit SET kind = 'x' WHERE seq = 4", 'altered', 4],
    ['two deleted records', 'DELETE FROM countersign.audit WHERE seq IN (4, 7)', 'missing', 4],
    ['a deleted first record', 'DELETE FROM countersign.audit WHERE seq = 1', 'missing', 1],
    ['a deleted tail', 'DELETE FROM countersign.audit WHERE seq > 8', 'missing', 9],
    ['a deleted head', 'DELETE FROM countersign.audit_head', 'altered', 1],
    [
      'a start moved without a retention record',
      'UPDATE countersign.audit_head SET start_seq = 3, start_hash = (SELECT hash FROM countersign.audit WHERE seq = 3)',
      'missing',
      1,
    ],
  ])('finds %s', async (_, tampering, code, seq) => {
    const { url, audit } = await tenRecords();
    await onDocket(url, tampering);
    expect(await audit.verify()).toMatchObject({ ok: false, fault: { code, seq } });
  });

  it('finds a tail cut along with the stored head only by a head kept elsewhere', async () => {
    const { url, audit } = await tenRecords();
    const { head } = await audit.verify();
    await audit.record(read(11));
    expect((await audit.verify({ head: head.hash.toUpperCase() })).ok).toBe(true);

    await onDocket(url, 'DELETE FROM countersign.audit WHERE seq > 8');
    await onDocket(
      url,
      'UPDATE countersign.audit_head SET seq = 8, hash = (SELECT hash FROM countersign.audit WHERE seq = 8)',
    );
    expect((await audit.verify()).ok).toBe(true);
    const run = await countersign(['audit', 'verify', '--docket', url, '--head', head.hash]);
    expect(run).toMatchObject({ status: 1, stdout: expect.stringContaining('rewritten or cut short') });
  });

  it("stays verifiable, against an old head too, after a tenant's purge and after retention", async () => {
    const { storage, audit, daysAgo } = await tenRecords();
    const head = (await audit.verify()).head.hash;
    await storage.docket.purge('acme');
    expect(await audit.verify({ head })).toMatchObject({ ok: true, erased: 5 });
    expect(await collect(audit.export('acme'))).toEqual([]);
    expect(JSON.stringify(await collect(audit.export()))).not.toContain('SELECT 3');
    expect(await collect(audit.export('globex'))).toHaveLength(5);

    expect(await audit.trim(daysAgo(6))).toBe(4);
    expect(await audit.verify({ head })).toMatchObject({ ok: true, removedThrough: 4, erased: 3 });
    expect(await audit.trim(daysAgo(6))).toBe(0);
    await audit.trim(daysAgo(-1));
    expect(await audit.verify()).toMatchObject({ ok: true, checked: 1 });
  });

  it('lets neither retention nor a purge cover an alteration', async () => {
    const { url, storage, audit, daysAgo } = await tenRecords();
    await onDocket(url, alter(3));
    await expect(audit.trim(daysAgo(1))).rejects.toThrow(/Nothing was removed.*Record 3 was altered/);
    await storage.docket.purge('acme');
    expect((await audit.verify()).fault).toMatchObject({ code: 'altered', seq: 3 });
  });

  it('lets no retention cover a start that was moved', async () => {
    const { url, audit, daysAgo } = await tenRecords();
    await audit.trim(daysAgo(9));
    await onDocket(
      url,
      'UPDATE countersign.audit_head SET start_seq = 3, start_hash = (SELECT hash FROM countersign.audit WHERE seq = 3)',
    );
    await expect(audit.trim(daysAgo(2))).rejects.toThrow(/Nothing was removed.*no retention record/);
  });

  it('purges nothing on command unless the whole chain verifies, its newer part too', async () => {
    const { url, daysAgo } = await tenRecords();
    await onDocket(url, alter(9));
    const day = daysAgo(5).toISOString().slice(0, 10);
    const run = await countersign([
      'docket',
      'purge',
      '--docket',
      url,
      '--older-than',
      day,
      '--audit',
      '--yes',
    ]);
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('Record 9 was altered') });
  });

  it("finds a record passed off as part of another tenant's purge", async () => {
    const { url, storage, audit } = await tenRecords();
    await storage.docket.purge('acme');
    const [{ content }] = await onDocket(url, 'SELECT content FROM countersign.audit WHERE seq = 4');
    await onDocket(
      url,
      `UPDATE countersign.audit SET content = NULL, digest = '${sha256(content)}',
       erased_by = (SELECT erased_by FROM countersign.audit WHERE seq = 3) WHERE seq = 4`,
    );
    expect((await audit.verify()).fault).toMatchObject({
      seq: 4,
      message: expect.stringContaining('no purge lists it'),
    });
  });

  it("pages one tenant's records, newest first, by kind", async () => {
    const { audit } = await tenRecords();
    await audit.record(read(11, 'acme', 'refusal'));
    const first = await audit.list({ tenant: 'acme', limit: 4 });
    const second = await audit.list({ tenant: 'acme', limit: 4, before: first.next ?? 0 });
    expect([first, second].map(({ items }) => items.map(({ seq }) => seq))).toEqual([
      [11, 9, 7, 5],
      [3, 1],
    ]);
    expect(second.next).toBeNull();
    expect((await audit.list({ tenant: 'acme', kinds: ['refusal'], limit: 4 })).items).toMatchObject([
      read(11, 'acme', 'refusal'),
    ]);
    await expect(audit.list({ tenant: 'acme', limit: 0 })).rejects.toThrow(RangeError);
  });

  it('keeps any text, and cuts a huge query short with the hash of the whole', async () => {
    const { audit } = await openForTest(await freshUrl());
    const tenants = ['a\0b', '\ud800', '\ud801', 'x'.repeat(5000)];
    for (const tenant of tenants) await audit.record({ ...read(1, tenant), detail: { sql: tenant } });
    for (const tenant of tenants) {
      expect((await audit.list({ tenant, limit: 9 })).items).toMatchObject([
        { tenant, detail: { sql: tenant } },
      ]);
    }
    const sql = 'SELECT 1 '.repeat(100_000);
    await audit.record({ ...read(1), detail: { sql, tool: 'run_query' } });
    const { items } = await audit.list({ tenant: 'acme', limit: 1 });
    expect(items[0]?.detail).toEqual({
      sql: sql.slice(0, 16_384),
      tool: 'run_query',
      cut: { sql: sha256(sql) },
    });
    expect((await audit.verify()).ok).toBe(true);
  });

  it('makes one chain of several writers, and loses nothing at close', async () => {
    const url = await freshUrl();
    await Promise.all(
      ['a', 'b', 'c'].map(async (tenant) => {
        const storage = await openStorage(url);
        for (let n = 0; n < 2500; n++) await storage.audit.record(read(n, tenant));
        await storage.close();
      }),
    );
    const { audit, docket } = await openForTest(url);
    expect(await audit.verify()).toMatchObject({ ok: true, checked: 7500 });
    await docket.purge('b');
    expect(await audit.verify()).toMatchObject({ ok: true, erased: 2500 });
  });

  it('stores reads unasked, and refuses more, rather than drop any, while it cannot write', async () => {
    const url = await freshUrl();
    const { audit } = await openForTest(url);
    await audit.record(read(0));
    await vi.waitFor(
      async () => expect(await onDocket(url, 'SELECT 1 FROM countersign.audit')).toHaveLength(1),
      60_000,
    );

    await onDocket(url, 'ALTER TABLE countersign.audit RENAME TO away');
    for (let n = 0; n < 2000; n++) await audit.record(read(n));
    await expect(audit.record(read(-1))).rejects.toThrow(/is unavailable/);
    await onDocket(url, 'ALTER TABLE countersign.away RENAME TO audit');
    expect(await audit.verify()).toMatchObject({ ok: true, checked: 2001 });
  });

  it('is checked and printed from the command line', async () => {
    const { url, audit } = await tenRecords();
    const { head } = await audit.verify();
    expect(await countersign(['audit', 'verify', '--docket', url])).toMatchObject({
      status: 0,
      stdout: `The audit log is intact: 10 records checked.\nHead: ${head.hash}\n`,
    });
    const { stdout } = await countersign(['audit', 'export', '--docket', url, '--tenant', 'globex']);
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).seq),
    ).toEqual([2, 4, 6, 8, 10]);
    await onDocket(url, alter(6));
    const failed = await countersign(['audit', 'verify', '--docket', url, '--json']);
    expect([failed.status, JSON.parse(failed.stdout).fault.seq]).toEqual([1, 6]);
  });
});
