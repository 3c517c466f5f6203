import { RecentlyUsed } from '../../common/recently-used.js';
import { openSession } from '../../gateway/open-session.js';
import type { Runtime } from '../../gateway/runtime.js';
import type { Offer } from '../../gateway/session.js';
import { agentCaller } from '../../identity/agent-caller.js';
import type { Identity } from '../../identity/identity.js';
import type { Access } from '../../policy/access.js';

const ROOM = { entries: 500, keyCharacters: 250_000 };

/** Each agent's tools and prompt, which cost more to build than a read. They are built again when the schema changes. */
export function sessionsOf(runtime: Runtime): (agent: Identity) => Offer {
  const kept = new RecentlyUsed<Offer & { readonly access: Access }>(ROOM);
  return (agent) => {
    const caller = agentCaller(runtime.contract, agent);
    const { key } = caller;
    const access = runtime.reader.cachedAccess(caller);
    const known = kept.get(key);
    if (known?.access === access) return known;
    const { tools, prompt, recordUnknownCall } = openSession(runtime, {
      ...caller,
      prompt: { countsTokens: true },
    });
    const offer = { access, tools, prompt, recordUnknownCall };
    kept.set(key, offer);
    return offer;
  };
}
