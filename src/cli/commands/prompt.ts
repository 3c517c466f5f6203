import type { Command } from 'commander';
import { withCallerFlags } from '../caller-flags.js';
import { contractFlag, dbFlag, flag, lenientFlag, setupFlag } from '../options.js';
import type { PromptFlags } from '../print-prompt.js';

export function addPromptCommand(program: Command): void {
  const command = program
    .command('prompt')
    .description("print an agent's system prompt")
    .addOption(contractFlag())
    .addOption(dbFlag())
    .addOption(setupFlag())
    .addOption(lenientFlag())
    .addOption(flag('--extra <names...>', 'extras of the semantic model to include'));
  withCallerFlags(command).action(async (flags: PromptFlags) =>
    (await import('../print-prompt.js')).printPrompt(flags),
  );
}
