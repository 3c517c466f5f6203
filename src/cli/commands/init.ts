import type { Command } from 'commander';
import type { InitFlags } from '../init/run-init.js';
import { dbFlag, flag, jsonFlag, setupFlag } from '../options.js';

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('write a starting contract.yml from a database, and print the MCP client entry')
    .addOption(dbFlag())
    .addOption(setupFlag())
    .addOption(flag('--from <path>', 'take tables and meanings from a dbt, Cube, Ossie or ODCS file'))
    .addOption(flag('--out <folder>', 'where to write contract.yml').default('.'))
    .addOption(flag('--force', 'replace a contract.yml that is already there'))
    .addOption(jsonFlag())
    .action(async (flags: InitFlags) => (await import('../init/run-init.js')).runInit(flags));
}
