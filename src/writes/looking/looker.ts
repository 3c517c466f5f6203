// The gateway's own look-ups at proposal. They serve the reviewer and the checks, so no policy cuts them.
import type { Json } from '../../common/json.js';
import type { Engine, WriteEngine } from '../../engines/engine.js';
import { EngineError, type EngineFault } from '../../engines/engine-error.js';
import { OWN_CALL, UNCAPPED } from '../../engines/limits.js';
import type { Dialect } from '../../sql/dialect.js';
import { writesSpec } from '../../sql/dialects/index.js';
import { placeholder } from '../target/given.js';
import { actAs, inTarget, type Target } from '../target/rows.js';
import { withPlaces } from './lists.js';

export type Rows = readonly (readonly Json[])[];

/** A role may lack a grant, and a constraint's own expression may fail on a value. */
const NO_ANSWER: readonly EngineFault[] = [
  'permission',
  'invalid',
  'runtime',
  'check',
  'not-null',
  'timeout',
];

/** MariaDB drops a connection that sends over 16 MB at once, escapes included. */
const isTooLarge = (query: string): boolean => Buffer.byteLength(query) > 7_000_000;

/** Null where the database cannot say. A lost connection is still thrown. */
export async function orUnknown<Result>(work: Promise<Result>): Promise<Result | null> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof EngineError && NO_ANSWER.includes(error.fault)) return null;
    throw error;
  }
}

/** Each query has a transaction of its own, since a failure would end it. Use it outside any other. */
export class Looker {
  readonly dialect: Dialect;

  constructor(
    private readonly engine: Engine,
    private readonly writer: WriteEngine,
    private readonly principal: string | null,
  ) {
    this.dialect = engine.dialect;
  }

  /** The writing role first: it is never on a replica that lags, and has the time zone of the write. */
  async beforeWriting(query: string): Promise<Rows | null> {
    // A file has no roles, no zones and no replicas, and only one writer at a time.
    if (writesSpec(this.dialect).roles === 'none') return this.asReader(query);
    return (await this.asWriter(query)) ?? this.asReader(query);
  }

  /** The reading role first, which as a rule has more tables and takes no lock. */
  async forShowing(query: string): Promise<Rows | null> {
    return (await this.asReader(query)) ?? this.asWriter(query);
  }

  async asReader(query: string): Promise<Rows | null> {
    if (isTooLarge(query)) return null;
    return this.read(...withPlaces(query, writesSpec(this.dialect).placeInRead), UNCAPPED.maxRows);
  }

  async read(sql: string, parameters: readonly string[], maxRows: number): Promise<Rows | null> {
    const options = { ...OWN_CALL, ...UNCAPPED, maxRows, parameters, principal: this.principal };
    return (await orUnknown(this.engine.read(sql, options)))?.rows ?? null;
  }

  inTarget<Result>(work: (target: Target) => Promise<Result>): Promise<Result | null> {
    return orUnknown(inTarget(this.writer, work));
  }

  private async asWriter(query: string): Promise<Rows | null> {
    if (isTooLarge(query)) return null;
    const [sql, parameters] = withPlaces(query, (position) => placeholder(this.dialect, position));
    return this.inTarget(async (target) => {
      const [, { rows }] = await Promise.all([
        actAs(target, this.principal),
        target.execute(sql, parameters),
      ]);
      return rows;
    });
  }
}
