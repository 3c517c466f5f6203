import { expect, onTestFinished } from 'vitest';
import { openGateway, parseContract } from '../../src/index.js';
import { createdWith, type EngineName } from '../engines/subjects.js';
import { schemaOf } from '../gateway/shop.js';
import { onMysql } from '../support/databases.js';
import { leastPrivilege } from '../support/roles.js';
import { reviewer } from '../writes/shop.js';

/** A gateway with least-privilege roles. In the contract, `S.` and the schema `S` stand for the engine's own. */
export async function openFirm(engine: EngineName, sql: string, declared: object, caller: object = {}) {
  const url = await createdWith(engine, sql);
  const schema = schemaOf(url);
  if (engine === 'mysql') onTestFinished(async () => void (await onMysql(url, `DROP DATABASE ${schema}`)));
  const text = JSON.stringify({ name: 'firm', ...declared }).replace(/"S(?=[."])/g, `"${schema}`);
  const contract = parseContract(JSON.parse(text));
  const gateway = await openGateway({
    contract,
    ...(await leastPrivilege(url, contract)),
    docket: 'memory:',
  });
  onTestFinished(() => gateway.close());
  const { tools } = gateway.session({ principal: 'agent', ...caller });
  const lead = reviewer('lead');
  const plain = <Value>(value: Value): Value =>
    JSON.parse(JSON.stringify(value).replaceAll(`${schema}.`, ''));

  async function call(name: string, input: object) {
    return JSON.parse(
      JSON.stringify(await tools.find((tool) => tool.name === name)?.call(input as never)).replaceAll(
        `${schema}.`,
        '',
      ),
    );
  }
  async function file(name: string, input: object) {
    const answer = await call(name, input);
    expect(answer.refusal, answer.text).toBeUndefined();
    const { entryId } = answer.data;
    return {
      answer,
      view: plain(await gateway.reviews.get(lead, entryId)),
      rows: async () => plain((await gateway.reviews.rows(lead, entryId, { limit: 10_000 })).rows),
      async run() {
        await gateway.reviews.decide(lead, entryId, { decision: 'approve' });
        return (await call('get_write_status', { entryId, wait_seconds: 50 })).data;
      },
    };
  }
  return {
    url,
    gateway,
    call,
    file,
    /** Each fault as `step row field code`. */
    async faultsOf(name: string, input: object) {
      const { refusal, text, data } = await call(name, input);
      expect(refusal, text).toBeDefined();
      const faults = data.badRows.flatMap(
        ({ step, rows, field, code }: { rows: number[] } & Record<string, unknown>) =>
          rows.map((row) => [step, row, field, code].filter(Boolean).join(' ')),
      );
      return faults.sort();
    },
    /** Nothing is foreseen, and the database agrees. */
    async runs(name: string, input: object) {
      const { view, run } = await file(name, input);
      expect(view.alerts).toEqual([]);
      const { execution, message } = await run();
      expect(execution, message).toBe('executed');
    },
  };
}

/** A step, or a write, of any number of rows. */
export const many = (
  operation: string,
  table: string,
  fields: string[] | object = [],
  more: object = {},
) => ({
  table: `S.${table}`,
  operation,
  key: ['id'],
  max_rows: 10_000,
  ...(operation !== 'delete' && {
    fields: Array.isArray(fields) ? Object.fromEntries(fields.map((name) => [name, {}])) : fields,
  }),
  ...more,
});

export const added = (...rows: object[]) => ({ rows: rows.map((values) => ({ values })) });

export const changed = (...rows: ({ id: number } & Record<string, unknown>)[]) => ({
  rows: rows.map(({ id, ...values }) => ({ key: { id }, values })),
});

export const dropped = (...ids: number[]) => ({ rows: ids.map((id) => ({ key: { id } })) });

export const readable = (...tables: string[]) => ({ allowed_tables: [{ schema: 'S', tables }] });
