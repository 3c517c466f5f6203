// A large semantic model: how its load grows, what a lookup costs beside a read, and what an agent is sent.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { openGateway, parseContract, type Session } from '../dist/index.js';
import { FULL_CONTRACT, FULL_SETUP } from '../test/support/full-contract.js';
import { type Comparison, formatMs, takeTurns } from './measure.js';

const METRICS = 10_000;
const EDGES_EACH = 5;
const MOST_GROWTH = 12;
const MOST_TOKENS = 700;
const MOST_TOKENS_WITH_METRICS = 1500;

const PROGRAM = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const CHINOOK = fileURLToPath(new URL('../../shared/samples/chinook/Chinook_Sqlite.sql', import.meta.url));

const SETUP = `CREATE TABLE orders (id INTEGER PRIMARY KEY, amount INTEGER, status TEXT);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000) INSERT INTO orders SELECT i, i * 7, 'paid' FROM n;`;

const WORDS = [
  'gross net total average weekly monthly paid organic new returning',
  'mobile web retail partner trial enterprise nordic pacific premium guest',
  'revenue orders margin refunds sessions signups churn tickets shipments discounts',
].map((line) => line.split(' '));
const wordsOf = (index: number) => WORDS.map((words, place) => words[Math.floor(index / 10 ** place) % 10]);
const nameOf = (index: number) => [...wordsOf(index), Math.floor(index / 1000)].join('_');

/** Each metric has five drivers: two operands where two later metrics exist, and impacts for the rest. */
function writeContract(folder: string, size: number) {
  let seed = 1;
  const below = (limit: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const metrics = ['metrics:'];
  const impacts = ['metric_impacts:'];
  for (let index = 0; index < size; index++) {
    const later = size - index - 2;
    const operand = index + 1 + below(Math.max(1, later));
    metrics.push(`  - name: ${nameOf(index)}
    description: The ${wordsOf(index).join(' ')} of each period
    sql_expression: SUM(amount) * ${index}
    source_model: main.orders`);
    if (later > 0)
      metrics.push(
        `    decompositions: [{operator: sum, operands: [${nameOf(operand)}, ${nameOf(operand + 1)}]}]`,
      );
    for (let edge = later > 0 ? 2 : 0; edge < EDGES_EACH; edge++)
      impacts.push(`  - {from: ${nameOf(below(size))}, to: ${nameOf(index)}, evidence: Study ${edge}}`);
  }
  writeFileSync(join(folder, `model-${size}.yml`), [...metrics, ...impacts].join('\n'));
  const semantic = {
    source: { type: 'yaml', path: `model-${size}.yml` },
    allowed_tables: [{ schema: 'main', tables: ['orders'] }],
  };
  const contract = join(folder, `contract-${size}.json`);
  writeFileSync(contract, JSON.stringify({ name: 'bench', semantic }));
  return contract;
}

async function answered(session: Session, tool: string, input: object) {
  const { data, refusal, text } = await session.call(tool, input);
  if (refusal || !data) throw new Error(text);
}

async function compareLoads(small: string, large: string): Promise<Comparison> {
  const { Policy } = await import('../dist/policy/policy.js');
  const { callerOf } = await import('../dist/policy/caller.js');
  const { loadContract } = await import('../dist/contract/load.js');
  const { loadSemanticModel } = await import('../dist/contract/semantic-model.js');
  const { SemanticLayer } = await import('../dist/tools/semantic/semantic-layer.js');
  const load = async (path: string) => {
    const contract = await loadContract(path);
    const layer = new SemanticLayer(contract, (await loadSemanticModel(contract)).model);
    const view = layer.viewFor(
      new Policy({ contract, catalog: null, dialect: 'duckdb' }).accessFor(callerOf(contract)),
    );
    return [view.graph, view.similarMetrics('revenue', 1)];
  };
  // Ten small loads to a turn, so that both sides pay for collecting their own garbage.
  const tenSmall = async () => {
    for (let count = 0; count < 10; count++) await load(small);
  };
  const ms = await takeTurns({ tenSmall, large: () => load(large) }, { warmUp: 1, rounds: 5 });
  const growth = (10 * ms.large) / ms.tenSmall;
  return {
    name: 'Load and index 10,000 metrics and 50,000 edges',
    ours: formatMs(ms.large),
    baseline: `${formatMs(ms.tenSmall / 10)} for a tenth`,
    target: `at most ${MOST_GROWTH}× (${growth.toFixed(1)}×)`,
    met: growth <= MOST_GROWTH,
  };
}

async function compareLookups(contract: string, setup: string): Promise<Comparison[]> {
  const gateway = await openGateway({ contract, db: 'sqlite::memory:', setup, docket: 'memory:' });
  try {
    const session = gateway.session();
    let turn = 0;
    const metric = () => nameOf((turn++ * 7919) % METRICS);
    const trace = (max_depth: number) => () =>
      answered(session, 'trace_metric_impacts', { metric_name: metric(), max_depth });
    const { read, ...lookups } = await takeTurns(
      {
        read: () =>
          answered(session, 'run_query', {
            sql: `SELECT id, amount, status FROM orders WHERE id > ${turn % 900} LIMIT 10`,
          }),
        'Look up a metric': () => answered(session, 'lookup_metric', { metric_name: metric() }),
        'Look up a metric by its words': () =>
          answered(session, 'lookup_metric', { metric_name: wordsOf(turn++).join(' ') }),
        'Look up a misspelt metric': () =>
          answered(session, 'lookup_metric', { metric_name: metric().slice(1) }),
        'Trace to depth 2': trace(2),
        'Trace to depth 10, through most of the graph': trace(10),
      },
      { warmUp: 200, rounds: 500 },
    );
    return Object.entries(lookups).map(([name, ms]) => ({
      name,
      ours: formatMs(ms),
      baseline: `${formatMs(read)} for ten rows from SQLite`,
      target: `at most 1× (${(ms / read).toFixed(2)}×)`,
      met: ms <= read,
    }));
  } finally {
    await gateway.close();
  }
}

const tokensOf = (tools: Session['tools']) =>
  countTokens(
    JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))),
  );

async function countMetricTokens(folder: string): Promise<Comparison> {
  const setup = join(folder, 'orders.sql');
  writeFileSync(setup, FULL_SETUP);
  const gateway = await openGateway({
    contract: parseContract(FULL_CONTRACT),
    db: 'duckdb::memory:',
    setup,
    docket: 'memory:',
  });
  const { tools } = gateway.session();
  await gateway.close();
  const listed = tokensOf(tools);
  return {
    name: `Tool list with metrics, domains and joins (${tools.length} tools)`,
    ours: `${listed} tokens (o200k_base)`,
    baseline: 'none',
    target: `under ${MOST_TOKENS_WITH_METRICS}`,
    met: listed < MOST_TOKENS_WITH_METRICS,
  };
}

async function countChinookTokens(folder: string): Promise<Comparison[]> {
  if (!existsSync(CHINOOK)) throw new Error('put the shared test data beside this checkout, at ../shared');
  const db = 'sqlite::memory:';
  execFileSync(process.execPath, [PROGRAM, 'init', '--db', db, '--setup', CHINOOK, '--out', folder], {
    stdio: 'pipe',
  });
  const gateway = await openGateway({
    contract: join(folder, 'contract.yml'),
    db,
    setup: CHINOOK,
    docket: 'memory:',
  });
  const { tools, prompt } = gateway.session();
  await gateway.close();
  const listed = tokensOf(tools);
  return [
    {
      name: `Tool list for Chinook, with joins but no metrics or writes (${tools.length} tools)`,
      ours: `${listed} tokens (o200k_base)`,
      baseline: 'none',
      target: `under ${MOST_TOKENS}`,
      met: listed < MOST_TOKENS,
    },
    {
      name: 'Prompt for Chinook',
      ours: `${countTokens(prompt)} tokens (o200k_base)`,
      baseline: 'none',
      target: 'none',
      met: true,
    },
  ];
}

export default async function semantic(): Promise<Comparison[]> {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  try {
    const [small, large] = [writeContract(folder, METRICS / 10), writeContract(folder, METRICS)];
    const setup = join(folder, 'setup.sql');
    writeFileSync(setup, SETUP);
    return [
      await compareLoads(small, large),
      ...(await compareLookups(large, setup)),
      ...(await countChinookTokens(folder)),
      await countMetricTokens(folder),
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
