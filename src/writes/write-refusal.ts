import type { JsonObject } from '../common/json.js';
import type { RefusalCode } from '../protocol/refusal.js';

/** The `code` with which a write tool refuses a call. */
export type WriteRefusalCode =
  | RefusalCode
  | 'write-not-allowed'
  | 'invalid-arguments'
  | 'invalid-value'
  | 'sent-before'
  | 'row-not-found'
  | 'not-as-expected'
  | 'condition-failed'
  | 'too-many-rows'
  | 'duplicate-key'
  | 'still-referenced'
  | 'check-failed'
  | 'nothing-to-change'
  | 'query-blocked'
  | 'query-failed'
  | 'outside-row-rules'
  | 'reference-not-found'
  | 'table-closed'
  | 'no-rows-granted'
  | 'masked-value'
  | 'key-blocked'
  | 'would-cascade'
  | 'evidence-blocked'
  | 'evidence-failed'
  | 'evidence-not-one-row'
  | 'evidence-mismatch'
  | 'evidence-required'
  | 'budget-exceeded'
  | 'no-reviewer'
  | 'schema-changed'
  | 'database-error'
  | 'docket-unavailable';

/** Why an agent's call filed or changed nothing. It shows only what that agent may read. */
export class WriteRefusal extends Error {
  override name = 'WriteRefusal';

  constructor(
    /** `blocked` is governance refusing; `error` is a bad call or a failure. */
    readonly kind: 'blocked' | 'error',
    readonly code: WriteRefusalCode,
    message: string,
    readonly detail: JsonObject = {},
  ) {
    super(message);
  }
}
