import type { Command } from 'commander';
import { withCallerFlags } from '../caller-flags.js';
import {
  contractFlag,
  dbFlag,
  jsonFlag,
  lenientFlag,
  maxBytesFlag,
  maxMemoryFlag,
  maxRowsFlag,
  setupFlag,
} from '../options.js';
import type { QueryFlags } from '../run-query.js';

export function addQueryCommand(program: Command): void {
  const command = program
    .command('query')
    .description('run a query under the contract')
    .argument('<sql>', 'the query')
    .addOption(contractFlag())
    .addOption(dbFlag().makeOptionMandatory())
    .addOption(setupFlag())
    .addOption(lenientFlag())
    .addOption(maxRowsFlag())
    .addOption(maxBytesFlag())
    .addOption(maxMemoryFlag())
    .addOption(jsonFlag());
  withCallerFlags(command).action(async (sql: string, flags: QueryFlags) =>
    (await import('../run-query.js')).runQuery(sql, flags),
  );
}
