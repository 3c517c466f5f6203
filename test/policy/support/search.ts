// Looks for a query that the gateway answers differently from the twin.
import type { EngineName } from '../../guard/support/engines.js';
import { agree, mayRefuse, readsClosed } from './agreement.js';
import { masksOn, openColumns } from './evaluate.js';
import { contractSource } from './random-policy.js';
import { RandomQueries } from './random-queries.js';
import type { RowSecurity } from './row-security.js';
import { PATHS, scanPlans } from './scan-plans.js';
import { type Outcome, openStage } from './stage.js';
import { buildStatements } from './tables.js';
import { randomWorld, type World } from './world.js';

export type Twins = Awaited<ReturnType<typeof openTwins>>;

export async function openTwins(dialect: EngineName) {
  const [real, twin] = await Promise.all([openStage(dialect), openStage(dialect)]);
  return { dialect, real, twin, close: () => Promise.all([real.close(), twin.close()]) };
}

export interface Search {
  readonly seed: number;
  /** It stops when this many allowed queries have been compared, or at `mostDifferences`. */
  readonly allowed: number;
  readonly mostDifferences: number;
  readonly queriesPerWorld: number;
  readonly rowSecurity?: RowSecurity | undefined;
}

export interface Difference {
  readonly world: string;
  readonly sql: string;
  readonly printed: string;
  readonly oracle: 'twin' | 'row-level security';
  readonly got: Outcome;
  readonly expected: Outcome | 'a refusal' | 'no refusal';
  readonly contract: string;
}

function labelOf(outcome: Outcome) {
  if (outcome.kind === 'rows') return outcome.rows.length > 0 ? 'gave rows' : 'gave no rows';
  return outcome.kind === 'failure' && outcome.fault === 'runtime' ? 'failed on a row' : 'invalid';
}

export async function search({ dialect, real, twin }: Twins, options: Search) {
  const { seed, allowed, mostDifferences, queriesPerWorld, rowSecurity } = options;
  const counts: Record<string, number> = { worlds: 0, allowed: 0 };
  const differences: Difference[] = [];
  const count = (label: string) => {
    counts[label] = (counts[label] ?? 0) + 1;
  };
  const isDone = () => Number(counts.allowed) >= allowed || differences.length >= mostDifferences;

  async function explore(name: string, world: World) {
    const { layout, policy } = world;
    await Promise.all([
      real.execute(buildStatements(layout, world.stored)),
      twin.execute(buildStatements(layout, world.twin, (table) => openColumns(policy, table))),
      rowSecurity?.load(world),
    ]);
    const run = await real.govern(policy);
    const queries = new RandomQueries(world);
    for (let index = 0; index < queriesPerWorld && !isDone(); index++) {
      const query = queries.next();
      scanPlans.made = [];
      const [{ outcome: got, printed }, expected] = await Promise.all([run(query), twin.run(query)]);
      const differ = (expected: Difference['expected'], oracle: Difference['oracle'] = 'twin') => {
        const contract = contractSource(policy, real.schema);
        differences.push({ world: name, sql: query.sql, printed, oracle, got, expected, contract });
      };
      if (got.kind === 'refusal') {
        count('refused');
        if (!mayRefuse(world, query, got)) differ('no refusal');
        continue;
      }
      const paths = Object.keys(PATHS).filter((path) => PATHS[path]?.(scanPlans.made, query));
      for (const label of ['allowed', labelOf(expected), ...paths]) count(label);
      if (readsClosed(policy, query)) differ('a refusal');
      else if (!agree(world, query, got, expected)) differ(expected);

      // Row-level security has no masks, and it is an oracle for rows alone.
      const isMasked = [...query.tables].some((table) => masksOn(policy, table).length > 0);
      if (!rowSecurity || isMasked || got.kind !== 'rows') continue;
      const native = await rowSecurity.run(query);
      if (native.kind !== 'rows') continue;
      count('compared with row-level security');
      if (!agree(world, query, got, native)) differ(native, 'row-level security');
    }
  }

  while (!isDone()) {
    const name = `${seed}/${counts.worlds}`;
    count('worlds');
    await explore(name, randomWorld(dialect, name));
  }
  return { counts, differences };
}
