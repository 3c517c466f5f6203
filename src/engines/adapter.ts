// A host's own engine, held to the limits that ours keep.
import { messageOf, SetupError } from '../common/setup-error.js';
import type { Catalog } from '../sql/catalog.js';
import { DIALECTS } from '../sql/dialect.js';
import { versionByCatalog } from './catalog-version.js';
import { withDeadline } from './deadline.js';
import type { CallOptions, Engine, Plan } from './engine.js';
import { EngineError } from './engine-error.js';
import { OWN_CALL } from './limits.js';
import { RowCollector } from './row-collector.js';

/** The read-only side of a warehouse that Countersign has no driver for. `engineSuite` tests one. */
export type EngineAdapter = Pick<Engine, 'dialect' | 'catalog' | 'read'> &
  Partial<Pick<Engine, 'plan' | 'schemaVersion' | 'close'>>;

const NO_PLAN: Plan = {
  rowsScanned: null,
  costUsd: null,
  unplanned: 'This engine cannot check a query without running it.',
};

export function adaptedEngine(adapter: EngineAdapter): Engine {
  const { dialect } = adapter;
  if (!DIALECTS.includes(dialect))
    throw new SetupError(`engine.dialect must be one of ${DIALECTS.join(', ')}.`);
  for (const method of ['catalog', 'read'] as const)
    if (typeof adapter[method] !== 'function') throw new SetupError(`engine has no method ${method}.`);
  const catalog = async (schemas?: readonly string[]): Promise<Catalog> => ({
    ...(await bounded(OWN_CALL, () => adapter.catalog(schemas))),
    dialect,
  });
  const version = adapter.schemaVersion?.bind(adapter);
  const plan = adapter.plan?.bind(adapter) ?? (async () => NO_PLAN);
  return {
    dialect,
    isForeign: true,
    estimatesCost: adapter.plan !== undefined,
    catalog,
    ...(version
      ? { schemaVersion: (schemas) => bounded(OWN_CALL, () => version(schemas)) }
      : versionByCatalog(catalog)),
    plan: (sql, options) => bounded(options, (signal) => plan(sql, { ...options, signal })),
    async read(sql, options) {
      const { columns, rows, cutBy } = await bounded(options, (signal) =>
        adapter.read(sql, { ...options, signal }),
      );
      const kept = new RowCollector(options);
      for (const row of rows) if (!kept.offer(() => row)) break;
      return { columns, rows: kept.rows, cutBy: kept.cutBy ?? cutBy ?? null };
    },
    close: async () => adapter.close?.(),
  };
}

/** It ends on time even if `work` does not. An error of no known kind may quote a stored value. */
function bounded<Result>(
  options: CallOptions,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  return withDeadline(options, async (deadline) => {
    try {
      return await deadline.race(async () => work(deadline.signal));
    } catch (cause) {
      throw cause instanceof EngineError ? cause : new EngineError('runtime', messageOf(cause), { cause });
    }
  });
}
