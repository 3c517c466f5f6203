import type { CallLog } from '../../audit/call-log.js';
import type { Caller } from '../../policy/caller.js';
import type { Budget } from '../../reads/budget.js';
import type { Reader } from '../../reads/reader.js';
import type { SemanticLayer } from '../semantic/semantic-layer.js';

/** Rows as arrays aligned with `columns`, or as objects keyed by column. */
export type RowFormat = 'compact' | 'records';

/** What the read tools of one session share. */
export interface ReadContext {
  readonly reader: Reader;
  readonly log: CallLog;
  readonly layer: SemanticLayer;
  readonly caller: Caller;
  readonly budget: Budget;
  readonly rowFormat: RowFormat;
}
