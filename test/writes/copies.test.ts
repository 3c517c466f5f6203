import { copyFileSync, linkSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { whereaboutsOf } from '../../src/engines/whereabouts.js';
import { openGateway, parseContract } from '../../src/index.js';
import { arrange, createdWith, NEEDS } from '../engines/subjects.js';
import { schemaOf } from '../gateway/shop.js';
import { describeWith } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';

const TABLE = "CREATE TABLE t (id INTEGER PRIMARY KEY, city VARCHAR(20)); INSERT INTO t VALUES (1, 'Braga');";

/** Files one write in a Docket that the calls share, and gives its entry's id, which covers the database's. */
function filer() {
  const docket = `sqlite:${join(scratchFolder(), 'docket')}`;
  return async (db: string) => {
    const schema = schemaOf(db);
    const write = {
      name: 'move',
      table: `${schema}.t`,
      operation: 'update',
      key: ['id'],
      fields: { city: {} },
    };
    const contract = parseContract({
      name: 'shop',
      semantic: { allowed_tables: [{ schema, tables: ['t'] }] },
      writes: [write],
    });
    const gateway = await openGateway({ contract, db, docket });
    try {
      const { data } = await gateway.session().call('move', { key: { id: 1 }, values: { city: 'Porto' } });
      expect(data?.status).toBe('pending');
      return data?.entryId;
    } finally {
      await gateway.close();
    }
  };
}

it.each(['sqlite', 'duckdb'] as const)(
  'takes a copy of a %s file for another database, and a moved one for the same',
  async (engine) => {
    const [file, db] = [filer(), await createdWith(engine, TABLE)];
    const entry = await file(db);
    const [original, copy, moved] = [
      db.slice(engine.length + 1),
      join(scratchFolder(), 'shop.db'),
      join(scratchFolder(), 'shop.db'),
    ];
    copyFileSync(original, copy);
    expect(await file(`${engine}:${copy}`)).not.toBe(entry);
    renameSync(original, moved);
    expect(await file(`${engine}:${moved}`)).toBe(entry);
  },
);

it('takes a second path to one file for the same database', async () => {
  const [file, db] = [filer(), await createdWith('sqlite', TABLE)];
  const entry = await file(db);
  linkSync(db.slice('sqlite:'.length), `${db.slice('sqlite:'.length)}-link`);
  expect(await file(`${db}-link`)).toBe(entry);
  expect(await file(db)).toBe(entry);
});

for (const engine of ['postgres', 'mysql'] as const)
  describeWith(NEEDS[engine], `a ledger that was made at another address, on ${engine}`, () => {
    it('stops the gateway until it is told which it is', async () => {
      const [file, db] = [filer(), await createdWith(engine, TABLE)];
      const entry = await file(db);
      const remedy = async (heading: string) => {
        await arrange(
          db,
          "UPDATE countersign_applied SET detail = concat(left(detail, 36), ' elsewhere/shop')",
        );
        const message = await file(db).then(String, String);
        expect(message).toContain('was made at elsewhere/shop');
        await arrange(db, new RegExp(`${heading}.*?: (UPDATE .*)`).exec(message)?.[1] ?? '');
      };
      await remedy('the same database');
      expect(await file(db)).toBe(entry);
      await remedy('a copy');
      expect(await file(db)).not.toBe(entry);
    });
  });

it.each([
  ['postgres://u@db.test:5432/shop', 'postgres://w@DB.test:6432/shop', true],
  ['postgres://u@127.0.0.1/shop', 'postgres://u@/shop?host=/var/run/postgresql', true],
  ['postgres://u@live.test/shop', 'postgres://u@staging.test/shop', false],
  ['postgres://u@/shop?host=/cloudsql/live', 'postgres://u@/shop?host=/cloudsql/staging', false],
  [
    'postgres://u.live@eu.pooler.supabase.com/shop',
    'postgres://u.staging@eu.pooler.supabase.com/shop',
    false,
  ],
])('takes %s and %s for one address: %s', (one, other, same) => {
  const catalog = {
    dialect: 'postgres',
    database: 'shop',
    searchPath: [],
    tables: [],
    userFunctions: [],
  } as const;
  expect(whereaboutsOf(one, catalog)?.address === whereaboutsOf(other, catalog)?.address).toBe(same);
});
