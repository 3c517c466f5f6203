import type { Command } from 'commander';
import { withPeriodFlags } from '../audit/period.js';
import type { ReplayFlags } from '../audit/run-replay.js';
import { contractFlag, dbFlag, docketFlag, flag, jsonFlag, lenientFlag, setupFlag } from '../options.js';

export function addReplayCommand(program: Command): void {
  const command = program
    .command('replay')
    .description('say which recorded queries a new contract would refuse or allow; runs none')
    .addOption(contractFlag())
    .addOption(dbFlag().makeOptionMandatory())
    .addOption(setupFlag())
    .addOption(docketFlag());
  withPeriodFlags(command)
    .option('--tenant <name>', "only this tenant's queries (default: every tenant's)")
    .addOption(lenientFlag())
    .addOption(flag('--fail-on-refused', 'exit with status 1 if any query is newly refused'))
    .addOption(jsonFlag())
    .action(async (flags: ReplayFlags) => (await import('../audit/run-replay.js')).runReplay(flags));
}
