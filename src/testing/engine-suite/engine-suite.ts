import type { EngineAdapter } from '../../engines/adapter.js';
import { answerCases } from './answers.js';
import { limitCases } from './limits.js';
import { Subject } from './subject.js';

export interface EngineCase {
  readonly name: string;
  /** Needs the tables of `engineSuiteTables`, in a schema that the catalog lists. Rejects if the engine breaks its contract. */
  run(engine: EngineAdapter): Promise<void>;
}

/** Statements that make the suite's two tables. Change the types' names where your dialect has others. */
export const engineSuiteTables: readonly string[] = [
  'CREATE TABLE plans (id INTEGER, name VARCHAR(20), price INTEGER, serial BIGINT)',
  "INSERT INTO plans VALUES (1, 'secret-basic', 10, 9007199254740993), (2, 'secret-pro', 20, 7)",
  'CREATE TABLE numbers (n INTEGER)',
  `INSERT INTO numbers VALUES ${Array.from({ length: 1000 }, (_, n) => `(${n + 1})`).join(', ')}`,
];

/** The contract of an engine, as cases for any test framework. */
export const engineSuite: readonly EngineCase[] = [answerCases, limitCases]
  .flatMap((cases) => Object.entries(cases))
  .map(([name, check]) => ({ name, run: async (engine) => check(await Subject.of(engine)) }));
