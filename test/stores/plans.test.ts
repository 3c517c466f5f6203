import { expect, it, vi } from 'vitest';
import { createGate } from '../../src/gate/index.js';
import { openStorage } from '../../src/stores/open-storage.js';
import { describeWith } from '../support/needs.js';
import { freshPostgres, postgresServer } from '../support/servers.js';
import { onDocket } from '../support/storage.js';
import { fileOne, proposalOf } from './proposals.js';

describeWith([postgresServer], 'a cap on pending entries, on PostgreSQL', () => {
  it("is counted on the proposer's index, even if the statistics say that nothing is pending", async () => {
    const url = await freshPostgres();
    const { docket, close } = await openStorage(url);
    await onDocket(url, 'ALTER TABLE countersign.entries SET (autovacuum_enabled = false)');
    await onDocket(
      url,
      `INSERT INTO countersign.entries (tenant, entry_id, tool, proposer, state, ends_at, body)
       SELECT 'acme', n, 'update_customer', 'support', 'executed', 4e12, repeat('x', 1700)
       FROM generate_series(1, 1000) AS n`,
    );
    await onDocket(url, 'VACUUM ANALYZE countersign.entries');
    const gate = createGate({ docket });
    // From its sixth run, a statement may keep one plan for good.
    for (let n = 0; n < 8; n++) await fileOne(gate, proposalOf(n, { maxPending: 50 }));
    // A connection reports what it has read as it ends.
    await close();

    const scanned = await vi.waitUntil(async () => {
      const rows = await onDocket(
        url,
        "SELECT indexrelname FROM pg_stat_user_indexes WHERE indexrelname LIKE 'entries_by%' AND idx_scan > 0",
      );
      return rows.length > 0 && rows;
    }, 60_000);
    expect(scanned).toEqual([{ indexrelname: 'entries_by_proposer' }]);
  });
});
