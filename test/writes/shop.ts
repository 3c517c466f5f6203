import { beforeEach, describe, expect, onTestFinished } from 'vitest';
import type { Json } from '../../src/common/json.js';
import type { Contract } from '../../src/contract/contract.js';
import { parseContract } from '../../src/contract/load.js';
import type { Database, WriteEngine } from '../../src/engines/engine.js';
import { openDatabase } from '../../src/engines/open-database.js';
import { openReader } from '../../src/reads/open-reader.js';
import type { Storage } from '../../src/stores/storage.js';
import { writeTools } from '../../src/tools/writes/write-tools.js';
import { openWrites } from '../../src/writes/open-writes.js';
import { createReviews, type ReviewDecision } from '../../src/writes/review/reviews.js';
import { ledgerDdl } from '../../src/writes/target/ledger.js';
import { describeEngine, ENGINES, type EngineName } from '../engines/subjects.js';
import { callerNamed } from '../support/caller.js';
import { leastPrivilege } from '../support/roles.js';
import { manualClock, openForTest } from '../support/storage.js';
import { contractFor, ROWS, schemaFor, schemaName, TABLES } from './shop-definition.js';

export const reviewer = (name: string, tenant = 'default') => ({ role: 'reviewer', name, tenant }) as const;

export interface ShopOptions {
  readonly edit?: (contract: string, schema: string) => string;
  readonly storage?: Storage;
  readonly clock?: ReturnType<typeof manualClock>;
  /** In place of the roles that the manual advises. */
  readonly database?: Database;
  readonly wrapWriter?: (writer: WriteEngine) => WriteEngine;
}

interface Target {
  readonly url: string;
  readonly database: Database;
}

function writerOf({ database }: Pick<Target, 'database'>) {
  if (!database.writer) throw new Error('The database is not writable.');
  return database.writer;
}

export async function refill(target: Target) {
  const writer = writerOf(target);
  await writer.transaction((transaction) => transaction.execute(ledgerDdl(writer.dialect)));
  await writer.transaction(async (transaction) => {
    for (const table of [...TABLES, 'countersign_applied']) await transaction.execute(`DELETE FROM ${table}`);
    for (const rows of ROWS) await transaction.execute(rows);
  });
}

async function asAdvised(target: Target, contract: Contract) {
  const { db, writeDb } = await leastPrivilege(target.url, contract);
  if (db === target.url) return target.database;
  const database = await openDatabase({ url: db, writable: true, writeUrl: writeDb });
  onTestFinished(() => database.close());
  return database;
}

/** A gateway's writing half over the shop, with its agents and reviewers. It closes when the test ends. */
export async function openShop(target: Target, options: ShopOptions = {}) {
  const { edit = (text) => text, clock = manualClock(), wrapWriter = (writer) => writer } = options;
  const owner = writerOf(target);
  const schema = schemaName(owner.dialect, target.url);
  const contract = parseContract(edit(contractFor(schema), schema));
  const database = options.database ?? (await asAdvised(target, contract));
  const { engine } = database;
  const writer = writerOf({ database });
  const storage = options.storage ?? (await openForTest('memory:', { clock }));
  const errors: unknown[] = [];
  const reader = await openReader({ contract, engine });
  const writes = await openWrites({
    contract,
    contractDigest: 'sha256:test',
    reader,
    engine,
    writer: wrapWriter(writer),
    storage,
    clock,
    reviewUrl: (entryId) => `http://127.0.0.1/entries/${entryId}`,
    onError: (error) => errors.push(error),
  });
  onTestFinished(() => writes.close());
  const reviews = createReviews({ storage, clock });
  const tools = (principal: string | null = 'support', tenant = 'default') =>
    writeTools(writes, { caller: callerNamed(principal, tenant) });

  function call(name: string, input: unknown, principal: string | null = 'support', utterance?: string) {
    const tool = tools(principal).find((each) => each.name === name);
    if (!tool) throw new Error(`${principal} has no tool ${name}.`);
    return tool.call(input, { utterance });
  }
  async function propose(name: string, input: unknown, principal = 'support') {
    const result = await call(name, input, principal);
    expect(result.refusal, result.text).toBeUndefined();
    return String(result.data?.entryId);
  }
  const view = (entryId: string) => reviews.get(reviewer('lead'), entryId);
  async function settled(entryId: string) {
    await writes.executeApproved();
    return view(entryId);
  }
  async function approve(entryId: string, more: Partial<ReviewDecision> = {}, by = 'lead') {
    await reviews.decide(reviewer(by), entryId, { decision: 'approve', ...more });
    return settled(entryId);
  }
  const sql = async (text: string) =>
    (await owner.transaction((transaction) => transaction.execute(text))).rows;
  const value = async (text: string): Promise<Json | undefined> => (await sql(text))[0]?.[0];
  return {
    schema,
    contract,
    reader,
    writer,
    storage,
    clock,
    errors,
    writes,
    reviews,
    tools,
    call,
    propose,
    view,
    settled,
    approve,
    sql,
    value,
  };
}

export type Shop = Awaited<ReturnType<typeof openShop>>;

/** Runs a suite on each engine. Every test starts from the same rows and an empty ledger. */
export function describeShop(
  name: string,
  suite: (open: (options?: ShopOptions) => Promise<Shop>, engine: EngineName, target: Target) => void,
  engines: readonly EngineName[] = ENGINES,
) {
  describe(name, () => {
    for (const engine of engines)
      describeEngine(engine, schemaFor(engine), (subject) => {
        beforeEach(() => refill(subject));
        suite((options) => openShop(subject, options), engine, subject);
      });
  });
}
