import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { type Docket, MemoryDocket } from '../../src/gate/index.js';
import { openStorage } from '../../src/stores/open-storage.js';
import { docketSuite, runConformance } from '../../src/testing/index.js';
import { describeWith, sharedData, sharedPath } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { freshPostgres, postgresServer } from '../support/servers.js';

const STORES = [
  { name: 'memory', needs: [], open: async () => ({ docket: new MemoryDocket(), close: async () => {} }) },
  { name: 'SQLite', needs: [], open: () => openStorage(`sqlite:${join(scratchFolder(), 'docket.sqlite')}`) },
  { name: 'PostgreSQL', needs: [postgresServer], open: async () => openStorage(await freshPostgres()) },
];

for (const { name, needs, open } of STORES) {
  describeWith(needs, `the Docket on ${name}`, () => {
    let storage: { docket: Docket; close(): Promise<void> };
    beforeAll(async () => {
      storage = await open();
    });
    beforeEach(async () => {
      for (const tenant of ['tenant-a', 'tenant-b']) await storage.docket.purge(tenant);
    });
    afterAll(() => storage.close());

    for (const { name, run } of docketSuite) it(name, () => run(storage.docket));

    describeWith([sharedData('affiant-protocol')], 'with the fixtures', () => {
      it('passes every one, with every record valid by its schema', async () => {
        const files = readdirSync(sharedPath('affiant-protocol', 'fixtures'), {
          recursive: true,
          encoding: 'utf8',
        });
        const report = await runConformance(sharedPath('affiant-protocol'), { docket: () => storage.docket });
        expect(report.results.filter(({ passed }) => !passed)).toEqual([]);
        expect(report.passed).toBe(
          files.filter((file) => /^(gate|decide|sequence-.|canonical).*json$/.test(file)).length,
        );
      });
    });
  });
}

describe('the store suite fails a store that', () => {
  const sound = MemoryDocket.prototype;
  const faults: Record<string, Partial<Docket> & ThisType<MemoryDocket>> = {
    'ignores claims': {
      file(row) {
        return sound.file.call(this, row, {});
      },
    },
    'ignores revisions': {
      async update({ entry }, change) {
        return sound.update.call(this, (await this.get(entry.tenantId, entry.entryId)) as never, change);
      },
    },
    'ignores deadlines': {
      list(filter, slice) {
        return sound.list.call(this, filter, slice, new Date(0));
      },
    },
    'sweeps past its scope': {
      expireDue(_scope, limit, now) {
        return sound.expireDue.call(this, { allTenants: true }, limit, now);
      },
    },
  };

  it.each(Object.entries(faults))('%s', async (_name, fault) => {
    const outcomes = await Promise.allSettled(
      docketSuite.map(({ run }) => run(Object.assign(new MemoryDocket(), fault))),
    );
    expect(new Set(outcomes.map(({ status }) => status))).toEqual(new Set(['fulfilled', 'rejected']));
  });
});
