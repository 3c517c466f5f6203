import { expect, onTestFinished } from 'vitest';
import { type Gateway, openGateway, parseContract } from '../../src/index.js';
import { createdWith, type EngineName } from '../engines/subjects.js';
import { schemaOf } from '../gateway/shop.js';
import { onMysql } from '../support/databases.js';
import { leastPrivilege } from '../support/roles.js';
import { reviewer } from '../writes/shop.js';

type Corrections = Parameters<Gateway['reviews']['decide']>[2]['amendments'];

/** The writes `add` and `change`, of these columns of the table `every`, whose key is `id`. */
export function everyContract(db: string, names: string[]) {
  const table = `${schemaOf(db)}.every`;
  const fields = Object.fromEntries(names.map((name) => [name, {}]));
  return {
    name: 'every',
    semantic: { allowed_tables: [{ schema: schemaOf(db), tables: ['every'] }] },
    writes: [
      { name: 'add', table, operation: 'create', fields: { id: {}, ...fields } },
      { name: 'change', table, operation: 'update', key: ['id'], fields },
    ],
  };
}

export async function openTable(engine: EngineName, sql: string, names: string[]) {
  const db = await createdWith(engine, sql);
  if (engine === 'mysql')
    onTestFinished(async () => void (await onMysql(db, `DROP DATABASE ${schemaOf(db)}`)));
  const contract = parseContract(everyContract(db, names));
  const gateway = await openGateway({
    contract,
    ...(await leastPrivilege(db, contract)),
    docket: 'memory:',
  });
  onTestFinished(() => gateway.close());
  const session = gateway.session({ principal: 'agent' });
  const { reviews } = gateway;

  /** Arguments and answers pass through JSON, as they do for any client. */
  async function call(name: string, input: object) {
    const result = await session.tools
      .find((tool) => tool.name === name)
      ?.call(JSON.parse(JSON.stringify(input)));
    return JSON.parse(JSON.stringify(result));
  }
  async function answer(name: string, input: object) {
    const { refusal, text, data } = await call(name, input);
    expect(refusal, text).toBeUndefined();
    return data;
  }
  async function approve(entryId: string, amendments?: Corrections) {
    await reviews.decide(reviewer('lead'), entryId, { decision: 'approve', amendments });
    const { execution, message } = await answer('get_write_status', { entryId, wait_seconds: 50 });
    expect(execution, message).toBe('executed');
    return entryId;
  }
  return {
    session,
    reviews,
    call,
    rows: async (sql: string) => (await answer('run_query', { sql })).rows,
    write: async (name: string, input: object, amendments?: Corrections) =>
      approve((await answer(name, input)).entryId, amendments),
    async undo(entryId: string) {
      const undo = await reviews.undo(reviewer('other'), entryId);
      await reviews.decide(reviewer('lead'), undo.entryId, { decision: 'approve' });
      await expect
        .poll(async () => (await reviews.get(reviewer('lead'), undo.entryId)).execution, {
          interval: 5,
          timeout: 50_000,
        })
        .toBe('executed');
    },
  };
}
