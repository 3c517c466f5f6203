import type { Command } from 'commander';
import { contractFlag, dbFlag, flag, lenientFlag, principalFlag, setupFlag } from '../options.js';
import type { PromptFlags } from '../print-prompt.js';

export function addPromptCommand(program: Command): void {
  program
    .command('prompt')
    .description("print an agent's system prompt")
    .addOption(contractFlag())
    .addOption(principalFlag())
    .addOption(dbFlag())
    .addOption(setupFlag())
    .addOption(lenientFlag())
    .addOption(flag('--extra <names...>', 'extras of the semantic model to include'))
    .action(async (flags: PromptFlags) => (await import('../print-prompt.js')).printPrompt(flags));
}
