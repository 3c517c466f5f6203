import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createGuard } from '../../src/guard/guard.js';
import { callerNamed } from '../support/caller.js';
import { describeWith } from '../support/needs.js';
import { COLUMN_CASES, casesFor, FILTER_CASES, REQUIRED_CASES, TABLE_CASES } from './support/cases.js';
import { ENGINES, read } from './support/engines.js';
import { shopContract } from './support/shop.js';
import { openTwins, type Twins } from './support/twins.js';

const GROUPS = {
  'filter values': FILTER_CASES,
  'required filters': REQUIRED_CASES,
  'blocked columns': COLUMN_CASES,
  tables: TABLE_CASES,
};

for (const { dialect, needs } of ENGINES)
  describeWith(needs, `verdicts in ${dialect}`, () => {
    let twins: Twins;
    beforeAll(async () => {
      twins = await openTwins(dialect);
    });
    afterAll(() => twins.close());

    for (const [group, table] of Object.entries(GROUPS))
      describe(group, () => {
        it.each(casesFor(dialect, table))('$verdict: $sql', async ({ verdict: expected, sql }) => {
          const [{ database, guard, schema }, other] = twins.sides;
          const verdict = guard.check(sql, callerNamed('ann'));
          const offline = createGuard({ contract: shopContract(schema), catalog: null, dialect }).check(
            sql,
            callerNamed('ann'),
          );
          if (expected !== 'ok' && expected !== 'live') {
            expect(
              verdict.violations.map(({ code }) => code),
              sql,
            ).toContain(expected);
            expect(offline.allowed, `with no catalog: ${sql}`).toBe(false);
            return;
          }
          expect(verdict.violations, sql).toEqual([]);
          if (expected === 'ok') expect(offline.violations, `with no catalog: ${sql}`).toEqual([]);
          const result = await twins.run(0, sql);
          // The engine is opened with SQLite's double-quoted strings off, so such text runs only as printed.
          if (!/"(acme|Ada)"/.test(sql)) expect(result, sql).toEqual(await read(database, sql));
          expect(other.guard.check(sql, callerNamed('ann')).allowed).toBe(true);
          expect(await twins.run(1, sql), sql).toEqual(result);
        });
      });
  });
