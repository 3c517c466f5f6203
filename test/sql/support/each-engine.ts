import { afterAll, beforeAll } from 'vitest';
import { describeWith, type Need } from '../../support/needs.js';
import { freshMysql, freshPostgres, mysqlServer, postgresServer } from '../../support/servers.js';
import { type PlainEngine, plainDuckdb, plainMysql, plainPostgres, plainSqlite } from './plain-engines.js';

const ENGINES = {
  duckdb: { needs: [], open: plainDuckdb },
  sqlite: { needs: [], open: plainSqlite },
  postgres: { needs: [postgresServer], open: async () => plainPostgres(await freshPostgres()) },
  mysql: { needs: [mysqlServer], open: async () => plainMysql(await freshMysql()) },
};

export type EngineDialect = keyof typeof ENGINES;

export const ENGINE_DIALECTS = Object.keys(ENGINES) as EngineDialect[];

/** A suite on a fresh database of one engine. */
export function describeOn(
  dialect: EngineDialect,
  name: string,
  suite: (engine: () => PlainEngine) => void,
  needs: readonly Need[] = [],
) {
  describeWith([...ENGINES[dialect].needs, ...needs], `${name} on ${dialect}`, () => {
    let engine: PlainEngine;
    beforeAll(async () => {
      engine = await ENGINES[dialect].open();
    });
    afterAll(() => engine.close());
    suite(() => engine);
  });
}
