import { SetupError } from '../../common/setup-error.js';
import { loadContract } from '../../contract/load.js';
import { findingJson } from '../../tools/reads/findings-text.js';
import type { CallerFlags } from '../caller-flags.js';
import { BLOCKED_OR_FAILED } from '../exit-status.js';
import { findingLines } from '../finding-lines.js';
import { flaggedCaller } from '../flagged-caller.js';
import { type GuardFlags, openGuards } from './guards.js';

export interface CheckFlags extends GuardFlags, CallerFlags {
  readonly jsonl?: string;
  readonly json?: boolean;
}

export async function runCheck(sql: string | undefined, flags: CheckFlags): Promise<void> {
  if ((sql === undefined) === (flags.jsonl === undefined))
    throw new SetupError('Give one query, in quotes, or a file of them with --jsonl.');
  const contract = await loadContract(flags.contract);
  const caller = flaggedCaller(contract, flags);
  const guards = await openGuards(contract, flags);
  if (flags.jsonl !== undefined) {
    const { checkLines } = await import('./check-lines.js');
    process.exitCode = await checkLines(flags.jsonl, contract, guards, caller);
    return;
  }
  const verdict = guards().check(sql ?? '', caller);
  if (!verdict.allowed) process.exitCode = BLOCKED_OR_FAILED;
  if (flags.json) {
    const { allowed, violations, warnings, logMessages } = verdict;
    console.log(
      JSON.stringify({
        allowed,
        violations: violations.map(findingJson),
        warnings: warnings.map(findingJson),
        log_messages: logMessages.map(findingJson),
        ...(verdict.allowed && verdict.query.complete && { sql: verdict.query.sql }),
      }),
    );
  } else console.log([verdict.allowed ? 'allowed' : 'blocked', ...findingLines(verdict)].join('\n'));
}
