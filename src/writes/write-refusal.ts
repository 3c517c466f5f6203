import type { JsonObject } from '../common/json.js';

/** Why an agent's call filed or changed nothing. It shows only what that agent may read. */
export class WriteRefusal extends Error {
  override name = 'WriteRefusal';

  constructor(
    /** `blocked` is governance refusing; `error` is a bad call or a failure. */
    readonly kind: 'blocked' | 'error',
    readonly code: string,
    message: string,
    readonly detail: JsonObject = {},
  ) {
    super(message);
  }
}
