import type { Command } from 'commander';
import type { GatewayOptions } from '../gateway/gateway-options.js';
import { DEFAULT_IDLE_SECONDS } from '../reads/budget.js';
import { DEFAULT_REPLY_TOKENS } from '../tools/replies/room.js';
import {
  contractFlag,
  dbFlag,
  docketFlag,
  flag,
  lenientFlag,
  maxBytesFlag,
  maxMemoryFlag,
  maxRowsFlag,
  setupFlag,
  wholeNumber,
} from './options.js';

/** The flags have the names of the library's options. */
export type GatewayFlags = Omit<GatewayOptions, 'contract' | 'reviewUrl' | 'onError' | 'clock'> & {
  readonly contract: string;
};

/** The flags of a command that runs a whole gateway. */
export function withGatewayFlags(command: Command): Command {
  return command
    .addOption(contractFlag())
    .addOption(dbFlag().makeOptionMandatory())
    .addOption(flag('--write-db <url>', 'the same database under another role, for declared writes'))
    .addOption(setupFlag())
    .addOption(docketFlag())
    .addOption(lenientFlag())
    .addOption(maxRowsFlag())
    .addOption(maxBytesFlag())
    .addOption(maxMemoryFlag())
    .addOption(
      flag(
        '--max-reply-tokens <n>',
        `cut a reply to fit this many tokens (default: ${DEFAULT_REPLY_TOKENS})`,
      ).argParser(wholeNumber(1)),
    )
    .addOption(
      flag(
        '--budget-idle-seconds <n>',
        `a budget starts afresh after this long (default: ${DEFAULT_IDLE_SECONDS})`,
      ).argParser(wholeNumber(1)),
    )
    .addOption(
      flag(
        '--retention-days <n>',
        'remove settled entries and audit records after this long (default: never)',
      ).argParser(wholeNumber(1)),
    )
    .addOption(flag('--no-audit-reads', 'keep reads and refusals out of the audit log'));
}
