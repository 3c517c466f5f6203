import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, onTestFinished } from 'vitest';
import { parseContract } from '../../src/index.js';
import { openVerifier, parseExamples, type VerifierOptions } from '../../src/verify.js';
import { projectRoot } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';

export const shopPath = (file = '') => join(projectRoot, 'examples', 'verified-shop', file);

export const shop = {
  contract: shopPath('contract.yml'),
  db: 'duckdb::memory:',
  setup: shopPath('setup.sql'),
};

export const shopFlags = ['--contract', shop.contract, '--db', shop.db, '--setup', shop.setup];

export function fileWith(text: string, name = 'examples.yml') {
  const path = join(scratchFolder(), name);
  writeFileSync(path, text);
  return path;
}

/** The shop's database, under a contract with no rules. */
export const contractWith = (semantic: object = {}, rest: object = {}) =>
  parseContract({
    name: 'test',
    semantic: { allowed_tables: [{ schema: 'shop', tables: ['customers', 'orders'] }], ...semantic },
    ...rest,
  });

export async function verifierFor(options: Partial<VerifierOptions> = {}) {
  const verifier = await openVerifier({ ...shop, ...options });
  onTestFinished(() => verifier.close());
  return verifier;
}

/** One verifier of the shop for a whole file of tests. */
export function sharedVerifier() {
  const opening = openVerifier(shop);
  afterAll(async () => (await opening).close());
  return () => opening;
}

export const exampleOf = (row: object) => parseExamples([{ sql: 'SELECT 1', ...row }])[0];

export const SLOW_QUERY =
  'WITH RECURSIVE n(i) AS (SELECT 1::BIGINT UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n';
