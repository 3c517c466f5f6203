import type { Command } from 'commander';
import { withCallerFlags } from '../caller-flags.js';
import { withGatewayFlags } from '../gateway-flags.js';
import { flag } from '../options.js';
import type { McpFlags } from '../run-mcp.js';
import { portFlag, shutdownFlag, withWebhookFlags } from '../serve/flags.js';

export function addMcpCommand(program: Command): void {
  withWebhookFlags(withCallerFlags(withGatewayFlags(program.command('mcp'))))
    .description('serve the tools to one MCP client, over standard input and output')
    .addOption(portFlag("the inbox's port (default: the one that this Docket had last, or any free one)"))
    .addOption(flag('--no-inbox', 'do not serve the inbox, even with declared writes'))
    .addOption(shutdownFlag())
    .addOption(flag('--record <file>', "add the agent's attempts to this file, for eval"))
    .addOption(flag('--example <id>', 'with --record: the one example that this process answers'))
    .addOption(flag('--record-rows', "with --record: also keep the rows of each attempt's first query"))
    .action(async (flags: McpFlags) => (await import('../run-mcp.js')).runMcp(flags));
}
