import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { loadContract } from '../../src/contract/load.js';
import { openReader } from '../../src/reads/open-reader.js';
import { ANONYMOUS } from '../support/caller.js';
import { scratchFolder } from '../support/scratch.js';
import { describeEngine } from './subjects.js';

const SHOP = 'CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (1); CREATE VIEW v AS SELECT n FROM t';

describeEngine('mysql', SHOP, (shop) => {
  async function readerOfView(resources?: object) {
    const file = join(scratchFolder(), 'contract.json');
    const allowed_tables = [{ schema: new URL(shop.url).pathname.slice(1), tables: ['v'] }];
    writeFileSync(file, JSON.stringify({ name: 'shop', semantic: { allowed_tables }, resources }));
    return openReader({ contract: await loadContract(file), engine: await shop.engineWith('SELECT ON v') });
  }
  const request = (sql: string) => ({ sql, caller: ANONYMOUS });

  it('says that it could not plan a valid query of a view, and still finds an invalid one', async () => {
    const reader = await readerOfView();
    const inspection = await reader.inspect(request('SELECT n FROM v'));
    expect(inspection).toMatchObject({
      engineError: null,
      violations: [],
      warnings: [{ code: 'not-planned', message: expect.stringContaining('SHOW VIEW') }],
    });
    expect(inspection.query).not.toBeNull();
    expect((await reader.inspect(request('SELECT n FROM v WHERE sum(n) > 1'))).query).toBeNull();
  });

  it('lets no such query past max_rows_scanned', async () => {
    const reader = await readerOfView({ max_rows_scanned: 1000 });
    expect(await reader.run(request('SELECT n FROM v'))).toMatchObject({
      kind: 'blocked',
      violations: [{ code: 'scan-limit', message: expect.stringContaining('SHOW VIEW') }],
    });
  });
});
