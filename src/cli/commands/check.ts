import type { Command } from 'commander';
import { DIALECTS } from '../../sql/dialect.js';
import { withCallerFlags } from '../caller-flags.js';
import type { CheckFlags } from '../check/run-check.js';
import { contractFlag, dbFlag, flag, jsonFlag, lenientFlag, setupFlag } from '../options.js';

export function addCheckCommand(program: Command): void {
  const command = program
    .command('check')
    .description('put a query through the guard, without running it')
    .argument('[sql]', 'the query')
    .addOption(contractFlag())
    .addOption(dbFlag())
    .addOption(setupFlag())
    .addOption(flag('--dialect <name>', `${DIALECTS.join(', ')} (default: the database's, else duckdb)`))
    .addOption(lenientFlag())
    .addOption(
      flag(
        '--jsonl <file>',
        'check each line, {id, sql, principal?, tenant?, roles?, attributes?, dialect?}; - is standard input',
      ),
    )
    .addOption(jsonFlag());
  withCallerFlags(command).action(async (sql: string | undefined, flags: CheckFlags) =>
    (await import('../check/run-check.js')).runCheck(sql, flags),
  );
}
