import type { Command } from 'commander';
import { roleFlag, withoutVariable } from '../caller-flags.js';
import { withDocketFlags } from '../open-docket.js';
import { flag, jsonFlag, tenantFlag } from '../options.js';
import { origin, portFlag } from '../serve/flags.js';
import type { InboxFlags } from '../serve/run-inbox.js';

export function addInboxCommand(program: Command): void {
  withDocketFlags(program.command('inbox'))
    .description("print a one-time link that signs a reviewer in to the Docket's inbox")
    .addOption(flag('--reviewer <name>', 'who it signs in (default: your user name)'))
    .addOption(tenantFlag())
    .addOption(roleFlag(withoutVariable, 'the reviewer'))
    .addOption(
      flag('--public-url <url>', "the inbox's address (default: that of the one running)").argParser(origin),
    )
    .addOption(flag('--serve', 'serve the inbox too, until stopped'))
    .addOption(portFlag('with --serve, its port (default: the last one, or any free one)'))
    .addOption(jsonFlag())
    .action(async (flags: InboxFlags) => (await import('../serve/run-inbox.js')).runInbox(flags));
}
