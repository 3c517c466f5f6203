import { join } from 'node:path';
import { expect, it } from 'vitest';
import { countersign } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { openShop } from './shop.js';

async function recordsOfAConversation(auditReads: boolean) {
  const docket = `sqlite:${join(scratchFolder(), 'docket.sqlite')}`;
  const { gateway, alice } = await openShop({ docket, auditReads });
  await alice.call('list_tables');
  await alice.call('run_query', { sql: 'SELECT name FROM plans' });
  await alice.call('run_query', { sql: 'SELECT card_number FROM payments' });
  await gateway.close();
  const { stdout } = await countersign(['audit', 'export', '--docket', docket]);
  return {
    digest: gateway.digest,
    stdout,
    records: stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
  };
}

it("logs each read and refusal with its principal and the contract's digest, and no row", async () => {
  const { digest, stdout, records } = await recordsOfAConversation(true);
  const caller = { principal: 'alice', tenant: 'default', contractDigest: digest };
  expect(records).toMatchObject([
    { ...caller, kind: 'read', detail: { tool: 'run_query', sql: 'SELECT name FROM plans', rowCount: 2 } },
    { ...caller, kind: 'refusal', detail: { code: 'table-not-allowed' } },
  ]);
  expect(stdout).not.toContain('basic');
});

it('logs none when told not to', async () => {
  expect((await recordsOfAConversation(false)).records).toEqual([]);
});
