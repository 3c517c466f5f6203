import type { Command } from 'commander';
import {
  contractFlag,
  dbFlag,
  flag,
  lenientFlag,
  maxMemoryFlag,
  setupFlag,
  wholeNumber,
} from '../options.js';
import { decimal, examplesFlag, withReportFlags } from '../verify/flags.js';
import type { VerifyFlags } from '../verify/run-verify.js';

export function addVerifyCommand(program: Command): void {
  const command = program
    .command('verify')
    .description(
      'check that certified queries still pass and give their answers, and that nothing has drifted',
    )
    .addOption(contractFlag())
    .addOption(dbFlag().makeOptionMandatory())
    .addOption(examplesFlag())
    .addOption(setupFlag())
    .addOption(maxMemoryFlag())
    .addOption(lenientFlag())
    .addOption(flag('--rel-tol <x>', 'for examples that set none (default: 1e-9)').argParser(decimal()))
    .addOption(flag('--abs-tol <x>', 'for examples that set none (default: 0)').argParser(decimal()))
    .addOption(
      flag(
        '--timeout-seconds <n>',
        "stop a query after this long (default: the contract's, or 30)",
      ).argParser(decimal()),
    )
    .addOption(flag('--concurrency <n>', 'queries to run at once (default: 4)').argParser(wholeNumber(1)))
    .addOption(flag('--require-answers', 'fail if no example has a certified answer'))
    .addOption(
      flag('--stale-after-days <n>', 'a review is overdue after this long (default: 90)').argParser(
        wholeNumber(1),
      ),
    )
    .addOption(flag('--fail-on-stale', 'fail if a review is overdue'));
  withReportFlags(command).action(async (flags: VerifyFlags) =>
    (await import('../verify/run-verify.js')).runVerify(flags),
  );
}
