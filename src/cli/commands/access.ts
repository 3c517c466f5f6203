import type { Command } from 'commander';
import { withCallerFlags } from '../caller-flags.js';
import { contractFlag, dbFlag, jsonFlag, lenientFlag, setupFlag } from '../options.js';
import type { AccessFlags } from '../print-access.js';

export function addAccessCommand(program: Command): void {
  withCallerFlags(program.command('access'))
    .description('show what a caller gets of each table and write, and which line says so')
    .addOption(contractFlag())
    .addOption(dbFlag().makeOptionMandatory())
    .addOption(setupFlag())
    .addOption(lenientFlag())
    .option('--suggest', 'print the through and shared lines for what is closed')
    .addOption(jsonFlag())
    .action(async (flags: AccessFlags) => (await import('../print-access.js')).printAccess(flags));
}
