import type { Command } from 'commander';
import { flag } from '../options.js';
import { decimal, examplesFlag, withReportFlags } from '../verify/flags.js';
import type { EvalFlags } from '../verify/run-eval.js';

export function addEvalCommand(program: Command): void {
  const command = program
    .command('eval')
    .description("grade an agent's saved attempts, with no database and no model")
    .addOption(examplesFlag().makeOptionMandatory())
    .addOption(flag('--attempts <files...>', 'written by mcp --record').makeOptionMandatory())
    .addOption(
      flag('--min-pass-rate <x>', 'the share of attempts that must pass, from 0 to 1')
        .argParser(decimal(1))
        .default(1),
    )
    .addOption(flag('--require-all', 'fail if an example with a question has no attempt'))
    .addOption(
      flag('--grade-sole-query', 'grade an undeclared breakdown if there was exactly one successful query'),
    );
  withReportFlags(command).action(async (flags: EvalFlags) =>
    (await import('../verify/run-eval.js')).runEval(flags),
  );
}
