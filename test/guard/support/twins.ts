import type { Contract } from '../../../src/contract/contract.js';
import { createGuard } from '../../../src/guard/guard.js';
import { callerNamed } from '../../support/caller.js';
import { type EngineName, openWith, read } from './engines.js';
import { shopContract, shopSql } from './shop.js';

export type Twins = Awaited<ReturnType<typeof openTwins>>;

/** Both versions of the shop, each behind a guard. */
export async function openTwins(
  dialect: EngineName,
  contractFor: (schema: string) => Contract = shopContract,
) {
  const open = async (twin: 0 | 1) => {
    const { database, schema } = await openWith(dialect, shopSql(dialect, twin));
    const catalog = await database.engine.catalog();
    return {
      database,
      schema,
      catalog,
      guard: createGuard({ contract: contractFor(schema), catalog, dialect }),
    };
  };
  const sides = [await open(0), await open(1)] as const;
  return {
    sides,
    /** Runs what the guard prints for a query that it allows. */
    run(twin: 0 | 1, sql: string) {
      const verdict = sides[twin].guard.check(sql, callerNamed('ann'));
      if (!verdict.allowed) throw new Error(`Refused: ${sql}`);
      return read(sides[twin].database, verdict.query.sql);
    },
    close: () => Promise.all(sides.map(({ database }) => database.close())),
  };
}
