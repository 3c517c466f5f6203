import { expect, it, onTestFinished } from 'vitest';
import { openGateway, parseContract } from '../../src/index.js';
import { createdWith } from '../engines/subjects.js';
import { FULL_CONTRACT, FULL_SETUP } from '../support/full-contract.js';
import { overMcp, tokensIn } from './over-mcp.js';

it('lists every read tool of a contract with metrics in under 1,500 tokens', async () => {
  const db = await createdWith('duckdb', FULL_SETUP);
  const gateway = await openGateway({ contract: parseContract(FULL_CONTRACT), db, docket: 'memory:' });
  onTestFinished(() => gateway.close());
  const { client } = await overMcp(gateway.session());
  const { tools } = await client.listTools();
  expect(tools).toHaveLength(13);
  expect(tokensIn(JSON.stringify(tools))).toBeLessThan(1500);
});
