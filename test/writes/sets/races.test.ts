import { expect, it } from 'vitest';
import type { WriteEngine } from '../../../src/engines/engine.js';
import { EngineError } from '../../../src/engines/engine-error.js';
import { manualClock, openForTest } from '../../support/storage.js';
import { reviewer } from '../shop.js';
import { adding, describeMarket, order } from './market.js';

/** Every third commit of a ledger's row happens, but its answer is lost. */
function losingAnswers(writer: WriteEngine, losses: { count: number }): WriteEngine {
  let commits = 0;
  return {
    ...writer,
    async transaction(work) {
      let isWrite = false;
      const result = await writer.transaction((real) =>
        work({
          execute(...statement) {
            isWrite ||= /^UPDATE.*product/.test(statement[0]);
            return real.execute(...statement);
          },
        }),
      );
      if (!isWrite || ++commits % 3 > 0) return result;
      losses.count++;
      throw new EngineError('connection', 'The connection has been lost.');
    },
  };
}

describeMarket(
  '200 overlapping sets',
  (open) => {
    it('end with exactly the right totals, under two executors that lose the answers to commits', {
      timeout: 300_000,
    }, async () => {
      const clock = manualClock();
      const losses = { count: 0 };
      const options = {
        clock,
        storage: await openForTest('memory:', { clock }),
        wrapWriter: (writer: WriteEngine) => losingAnswers(writer, losses),
      };
      const [market, rival] = [await open(options), await open(options)];
      await market.sql('UPDATE product SET stock = 1000, ended = NULL');
      const expected = [1000, 1000, 1000, 1000];
      const entries: string[] = [];
      for (let index = 0; index < 200; index++) {
        const [from, to, amount] = [index % 4, (index + 1 + (index % 3)) % 4, 2 + (index % 5)];
        expected[from] = Number(expected[from]) - amount;
        expected[to] = Number(expected[to]) + amount + 1;
        const { rows } = adding({ [from + 1]: -amount, [to + 1]: amount + 1 });
        const stock = { rows: index % 2 ? rows : rows.reverse() };
        const [name, call] =
          index % 10
            ? ['restock', stock]
            : ['place_order', order([{ product_id: 1, quantity: 1 }], { stock })];
        entries.push(await market.propose(name, { ...call, request_id: index }));
      }
      // Last first, so that an executor which is woken early works against one that goes in filing order.
      await Promise.all(
        entries.reverse().map((id) => market.reviews.decide(reviewer('lead'), id, { decision: 'approve' })),
      );
      for (let pass = 0; pass < 3; pass++)
        await Promise.all([market, rival].map(({ writes }) => writes.executeApproved()));

      const { items } = await market.reviews.list(reviewer('lead'), { limit: 200 });
      expect(items.map(({ execution }) => execution)).toEqual(Array(200).fill('executed'));
      expect((await market.sql('SELECT stock FROM product ORDER BY id')).flat()).toEqual(expected);
      expect(await market.sql('SELECT count(*), count(DISTINCT sale_id) FROM item')).toEqual([[20, 20]]);
      expect(losses.count).toBeGreaterThan(60);
    });
  },
  ['postgres', 'mysql', 'sqlite'],
);
