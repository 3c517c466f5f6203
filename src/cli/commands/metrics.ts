import type { Command, Option } from 'commander';
import { withCallerFlags } from '../caller-flags.js';
import {
  contractFlag,
  dbFlag,
  flag,
  jsonFlag,
  lenientFlag,
  maxBytesFlag,
  maxRowsFlag,
  setupFlag,
  wholeNumber,
} from '../options.js';
import type { MetricsFlags } from '../run-metrics.js';

const commaSeparated = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(',').flatMap((name) => name.trim() || []),
];

const listFlag = (flags: string, description: string): Option =>
  flag(flags, description).argParser(commaSeparated);

export function addMetricsCommand(program: Command): void {
  const command = program
    .command('metrics')
    .description('compute metrics under the contract; with no names, list them')
    .argument('[metrics...]', 'their names, between commas or spaces', commaSeparated, [])
    .addOption(listFlag('--group-by <names>', 'dimensions, such as metric_time__month'))
    .addOption(flag('--where <condition>', 'a SQL condition on dimensions'))
    .addOption(flag('--start <time>', 'the first day or time'))
    .addOption(flag('--end <time>', 'the last day or time'))
    .addOption(listFlag('--order-by <names>', 'with - before a name for descending'))
    .addOption(flag('--limit <n>', 'at most this many rows').argParser(wholeNumber(0)))
    .addOption(listFlag('--via <tables>', 'tables that choose among join paths'))
    .addOption(flag('--time-zone <zone>', "where days begin (default: the contract's, or UTC)"))
    .addOption(flag('--sql', 'print the query instead of running it').conflicts('dimensions'))
    .addOption(flag('--dimensions', 'list what the metrics can be grouped and filtered by'))
    .addOption(flag('--search <text>', 'list only the metrics or dimensions that match'))
    .addOption(contractFlag())
    .addOption(dbFlag().makeOptionMandatory())
    .addOption(setupFlag())
    .addOption(lenientFlag())
    .addOption(maxRowsFlag())
    .addOption(maxBytesFlag())
    .addOption(jsonFlag());
  withCallerFlags(command).action(async (metrics: string[], flags: MetricsFlags) =>
    (await import('../run-metrics.js')).runMetrics(metrics, flags),
  );
}
