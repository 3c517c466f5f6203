import type { Json } from '../../common/json.js';
import { readRow } from '../../docket/row-rules.js';
import type { Caller } from '../../protocol/context.js';
import type { DocketEntry, ExecutionOutcome } from '../../protocol/entry.js';
import { Refusal } from '../../protocol/refusal.js';
import { checkAnnex } from '../input/annex.js';
import { checkJson } from '../input/json.js';
import { checkOneOf, checkText } from '../input/values.js';
import { changeRow } from '../rows.js';
import type { Call } from '../wiring.js';
import { admit } from './admission.js';
import { announce } from './transition.js';

export async function markExecuted(
  call: Call,
  entryId: string,
  outcome: ExecutionOutcome,
  detail: string | null,
  ctx: Caller,
  result?: Json,
  annex?: string,
): Promise<DocketEntry> {
  checkOneOf(outcome, ['executed', 'failed'], "An execution's outcome");
  checkText(detail ?? '', "An execution's detail");
  checkJson(result ?? null, "An execution's result", 'recordLength');
  checkAnnex(annex, call.wiring.docket);
  const { row: found } = await admit(call, entryId, ctx, 'mark-executed');
  const { entry } = await changeRow(call, found, (row) => {
    const { status, execution } = readRow(row, call.now);
    if (status !== 'approved')
      throw new Refusal(
        'decision-not-pending',
        `Entry ${entryId} is ${status}, and only an approved entry is executed.`,
        { status },
      );
    if (execution !== 'unexecuted') {
      const message = `Entry ${entryId} is already recorded as ${execution}. An executor retries first, and reports once.`;
      throw new Refusal('execution-already-recorded', message, { execution });
    }
    return { kind: 'execute', outcome, detail: detail ?? null, result, annex };
  });
  await announce(call, 'approved', entry);
  return entry;
}
