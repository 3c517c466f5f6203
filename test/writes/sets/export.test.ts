import { expect, it } from 'vitest';
import { countersign } from '../../support/cli.js';
import { freshSqliteDocket, onDocket, openForTest } from '../../support/storage.js';
import { CLEAN_PHONES, describeMarket } from './market.js';

describeMarket(
  'an export',
  (open) => {
    it('holds each row of a set, or says that it cannot', async () => {
      const url = await freshSqliteDocket();
      const clock = { now: () => new Date(), advance() {} };
      const market = await open({ clock, storage: await openForTest(url) });
      const entryId = await market.propose('fix_clients', CLEAN_PHONES);
      await market.approve(entryId, { corrections: [{ row: 1, values: { phone: '111' } }], leaveOut: [2] });
      const exported = (format: string) =>
        countersign(['docket', 'export', '--docket', url, '--format', format]);

      expect(JSON.parse((await exported('jsonl')).stdout).rows).toMatchObject([
        { row: 1, key: { id: 1 }, fields: [{ previous: '91 234', proposed: '91234', value: '111' }] },
        { row: 2, key: { id: 2 }, leftOut: true },
        { row: 3, key: { id: 5 }, table: 'main.client' },
      ]);
      expect((await exported('csv')).stdout.replaceAll('"', '').match(/phone@.*/g)).toEqual([
        'phone@1,91 234,91234,111,UserStated',
        'phone@2,92 345,92345,,Inferred',
        'phone@3,95 678,95678,95678,Inferred',
      ]);

      await onDocket(url, "UPDATE countersign.annexes SET content = replace(content, '95678', '00000')");
      const { status, stdout, stderr } = await exported('jsonl');
      expect([status, JSON.parse(stdout).rows]).toEqual([1, undefined]);
      expect(stderr).toContain(`${entryId} is exported without its rows`);
    });
  },
  ['sqlite'],
);
