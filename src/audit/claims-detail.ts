import type { JsonObject } from '../common/json.js';
import type { Caller } from '../policy/caller.js';

/** Roles and attributes as a record's `detail` holds them: each only if there are any. */
export function claimsDetail({ roles, attributes }: Pick<Caller, 'roles' | 'attributes'>): JsonObject {
  return { ...(roles.length > 0 && { roles }), ...(Object.keys(attributes).length > 0 && { attributes }) };
}
