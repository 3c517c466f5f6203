import { print } from '../../../src/sql/print/print.js';
import { parse } from '../../../src/sql/syntax/parse.js';
import { SqlSyntaxError } from '../../../src/sql/syntax/syntax-error.js';
import type { Query } from '../../../src/sql/syntax/tree.js';
import { damagedQueries, lexicalTraps, operatorRuns, sample } from './generate.js';
import { duckdbOracle, type Oracle, postgresOracle } from './oracles.js';

type FuzzedDialect = 'postgres' | 'duckdb';

export const FAULTS = ['hides a table', 'changes the meaning', 'prints what the engine refuses'] as const;

export type Outcome =
  (typeof FAULTS)[number] | 'agree' | 'both refuse' | 'only we refuse' | 'only the engine refuses';

function tablesOf(tree: Query) {
  const tables: string[] = [];
  JSON.stringify(tree, (_key, node) => {
    if (node?.kind === 'table') tables.push(node.name.at(-1).name);
    return node;
  });
  return tables;
}

export async function compare(
  sql: string,
  dialect: FuzzedDialect,
  oracle: Oracle,
  printer = print,
): Promise<Outcome> {
  const original = await oracle.read(sql);
  let tree: Query;
  try {
    tree = parse(sql, dialect);
  } catch (error) {
    if (!(error instanceof SqlSyntaxError)) throw error;
    return original ? 'only we refuse' : 'both refuse';
  }
  const printed = await oracle.read(printer(tree, dialect));
  const known = tablesOf(tree);
  if (printed?.tables.some((table) => !known.includes(table))) return 'hides a table';
  if (!original) return 'only the engine refuses';
  if (!printed) return 'prints what the engine refuses';
  return printed.tree === original.tree ? 'agree' : 'changes the meaning';
}

/** The texts that had each outcome, from `runs` of each generator. */
export async function fuzz(dialect: FuzzedDialect, seed: number, runs: number) {
  const oracle = await (dialect === 'postgres' ? postgresOracle() : duckdbOracle());
  const outcomes = new Map<Outcome, string[]>();
  for (const generator of [
    operatorRuns(dialect, ['a', 'b', '1', "'x'", 'f(c)']),
    damagedQueries(dialect),
    lexicalTraps(),
  ]) {
    for (const sql of new Set(sample(generator, seed, runs))) {
      const outcome = await compare(sql, dialect, oracle);
      if (!outcomes.get(outcome)?.push(sql)) outcomes.set(outcome, [sql]);
    }
  }
  await oracle.close();
  return outcomes;
}
