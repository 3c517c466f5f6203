import type { CallLog } from '../audit/call-log.js';
import { plainToolName } from '../common/tool-name.js';
import type { Contract } from '../contract/contract.js';
import { type Caller, inScope } from '../policy/caller.js';

/** Records a call of a declared write that is not the caller's own. Any other name is only a mistake. */
export async function recordUnknownCall(
  log: CallLog,
  { writes }: Contract,
  caller: Caller,
  tool: string,
): Promise<void> {
  const write = writes.find(({ name }) => plainToolName(name) === plainToolName(tool));
  if (!write || inScope(write, caller)) return;
  const message = `This caller may not propose ${write.name}.`;
  await log({
    caller,
    tool,
    refusal: { kind: 'blocked', code: 'write-not-allowed', rule: write.name, message },
  });
}
