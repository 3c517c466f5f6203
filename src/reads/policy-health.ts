// Whether a policy holds on its database: at start, and after the schema changes.

import { type Fault, formatFault } from '../common/yaml/fault.js';
import type { Engine } from '../engines/engine.js';
import { EngineError } from '../engines/engine-error.js';
import { hashParameters, MASK_KEY_VARIABLE } from '../policy/mask-key.js';
import type { Policy } from '../policy/policy.js';
import { UnboundPolicyError } from '../policy/unbound-policy.js';
import { fullName } from '../sql/catalog.js';
import { DEFAULT_READ_LIMITS } from './read-limits.js';

const MOST_NAMED = 20;

/** Has the engine plan the contract's own SQL. It throws an `UnboundPolicyError` for what will not run. */
export async function probePolicy(
  policy: Policy,
  engine: Engine,
  maskKey: string | undefined,
): Promise<void> {
  const faults: Fault[] = [];
  for (const { sql, place, needsMaskKey } of policy.probes()) {
    if (needsMaskKey && engine.isForeign) {
      const message = 'The mask hash needs a key, which an engine of your own is not given.';
      faults.push({ ...place, message, remedy: 'Choose another mask, or { sql: … }.' });
      continue;
    }
    if (needsMaskKey && !maskKey) {
      const remedy = `Set ${MASK_KEY_VARIABLE} to a long random secret, such as "openssl rand -hex 32" prints.`;
      faults.push({ ...place, message: 'The mask hash has no key.', remedy });
      continue;
    }
    const parameters = needsMaskKey && maskKey ? hashParameters(maskKey) : [];
    try {
      await engine.plan(sql, { timeoutMs: DEFAULT_READ_LIMITS.timeoutMs, parameters });
    } catch (error) {
      if (!(error instanceof EngineError) || error.fault === 'connection') throw error;
      // A lock says nothing of the SQL.
      if (error.fault === 'timeout') continue;
      const message = `The database refuses it: ${error.message.split('\n', 1)[0]}.`;
      faults.push({ ...place, message, remedy: "Correct it, or grant the gateway's role what it reads." });
    }
  }
  if (faults.length > 0) throw new UnboundPolicyError(faults);
}

/** What to tell the operator of a new schema, or null if it changes nothing about what binds. */
export function bindingNotice(before: Policy, now: Policy): string | null {
  const [then, lines] = [before, now].map(({ faults }) => faults.map(formatFault).join('\n  '));
  if (lines === then) return null;
  if (lines === '') return 'The contract binds to the database again, and its tables are open.';
  const closed = now.closedByFaults.map(fullName);
  const tables = closed.slice(0, MOST_NAMED).join(', ') + (closed.length > MOST_NAMED ? ' and more' : '');
  return `The database has changed, and the contract no longer binds to it.${closed.length > 0 ? ` Closed until it does: ${tables}.` : ''}\n  ${lines}`;
}
