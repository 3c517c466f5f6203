import { SetupError } from '../common/setup-error.js';
import type { Contract } from '../contract/contract.js';
import { namedSchemas } from '../contract/named-schemas.js';
import type { Engine } from '../engines/engine.js';
import { createGuard } from '../guard/guard.js';
import { MASK_KEY_VARIABLE } from '../policy/mask-key.js';
import type { Relationship } from '../semantic/model.js';
import type { Catalog } from '../sql/catalog.js';
import { GovernedReader, type Guarded } from './governed-reader.js';
import { LiveSchema } from './live-schema.js';
import { bindingNotice, probePolicy } from './policy-health.js';
import { DEFAULT_READ_LIMITS } from './read-limits.js';
import type { Reader } from './reader.js';

export interface ReaderOptions {
  readonly maxRows?: number | undefined;
  readonly maxBytes?: number | undefined;
  readonly contract: Contract;
  readonly engine: Engine;
  readonly relationships?: readonly Relationship[] | undefined;
  readonly lenient?: boolean | undefined;
  /** The key of the `hash` mask. `COUNTERSIGN_MASK_KEY` by default. */
  readonly maskKey?: string | undefined;
  /** Is told of outages, of causes kept from a caller, and when a change of the schema closes or opens tables. */
  readonly onError?: ((error: unknown) => void) | undefined;
}

export async function openReader(options: ReaderOptions): Promise<Reader> {
  const { contract, engine, relationships = [], lenient = false, onError } = options;
  const maskKey = options.maskKey ?? process.env[MASK_KEY_VARIABLE];
  const build = (catalog: Catalog, before: Guarded | null): Guarded => {
    const memory = before?.guard.policy.memory;
    const guard = createGuard({
      contract,
      catalog,
      dialect: engine.dialect,
      relationships,
      lenient,
      maskKey,
      memory,
    });
    const notice = before && bindingNotice(before.guard.policy, guard.policy);
    if (notice) onError?.(new SetupError(notice));
    return { catalog, guard };
  };
  const schema = await LiveSchema.open(engine, build, namedSchemas(contract));
  await probePolicy(schema.cached.guard.policy, engine, maskKey);
  const seconds = contract.resources?.max_query_time_seconds;
  const limits = {
    maxRows: options.maxRows ?? DEFAULT_READ_LIMITS.maxRows,
    maxBytes: options.maxBytes ?? DEFAULT_READ_LIMITS.maxBytes,
    timeoutMs: seconds ? Math.ceil(seconds * 1000) : DEFAULT_READ_LIMITS.timeoutMs,
  };
  return new GovernedReader(contract, engine, schema, limits, onError);
}
