import { isDeepStrictEqual } from 'node:util';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { LONG, SEED } from '../support/long-run.js';
import { describeWith } from '../support/needs.js';
import { Random } from '../support/random.js';
import { asking, databaseWith, ENGINES, plain, sorted } from './support/asking.js';
import { evaluate } from './support/plain-evaluation.js';
import { modelOf, randomWorld, requestOf, SHAPES, setupOf } from './support/random-world.js';

const [WORLDS, QUESTIONS] = LONG ? [18, 40] : [6, 12];

for (const [position, [engine, needs]] of ENGINES.entries())
  describeWith(needs, `random schemas on ${engine}`, () => {
    const random = new Random(1500 * SEED + position);
    const worlds = Array.from({ length: WORLDS }, (_, at) =>
      randomWorld(random, `w${at}`, SHAPES[at % 3] ?? 'star', engine !== 'mysql'),
    );
    const asked = worlds.flatMap((world) =>
      random.several(QUESTIONS, QUESTIONS, () => ({ world, question: world.question() })),
    );
    const tables = worlds.flatMap((world) => world.tables);
    let database: Awaited<ReturnType<typeof databaseWith>>;
    beforeAll(async () => {
      database = await databaseWith(engine, tables.map(setupOf).join('\n'));
    });
    afterAll(() => database.close());

    async function* disagreements(joinType: string, tenant: number | null) {
      const { schema } = database;
      const named = (isPrivate: boolean) =>
        tables.filter((table) => table.isPrivate === isPrivate).map(({ name }) => `${schema}.${name}`);
      const gateway = await asking(database, {
        semantic: {
          source: { type: 'yaml', inline: modelOf(worlds, schema, joinType) },
          allowed_tables: [{ schema, tables: ['*'] }],
        },
        ...(tenant !== null && {
          callers: { attributes: { own: { type: 'integer' } } },
          access: {
            rows: named(true).map((table) => ({ table, where: 'tenant = :own' })),
            shared: named(false),
          },
        }),
      });
      for (const { world, question } of asked) {
        const request = requestOf(question);
        const rows = sorted(
          await gateway.rows(request, tenant === null ? {} : { attributes: { own: tenant } }),
        );
        const expected = sorted(
          evaluate(world.tables, question, tenant).map((row) => row.map((value) => plain(value))),
        );
        if (!isDeepStrictEqual(rows, expected)) yield { request, rows, expected };
      }
    }

    it('give what a plain evaluation gives', async () => {
      expect((await disagreements('many_to_one', null).next()).value).toBeUndefined();
    });

    it("give what it gives on one tenant's rows, under a policy", async () => {
      expect((await disagreements('many_to_one', 1).next()).value).toBeUndefined();
    });

    it('are caught counting rows twice, if the model hides that its joins repeat them', async () => {
      const { rows = [], expected = [] } = (await disagreements('one_to_one', null).next()).value ?? {};
      expect(rows).toHaveLength(expected.length);
      expect(rows).not.toEqual(expected);
    });
  });
