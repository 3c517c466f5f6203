import type { Command } from 'commander';
import { withGatewayFlags } from '../gateway-flags.js';
import { principalFlag, tenantFlag } from '../options.js';
import type { McpFlags } from '../run-mcp.js';

export function addMcpCommand(program: Command): void {
  withGatewayFlags(program.command('mcp'))
    .description('serve the tools to one MCP client, over standard input and output')
    .addOption(principalFlag())
    .addOption(tenantFlag())
    .action(async (flags: McpFlags) => (await import('../run-mcp.js')).runMcp(flags));
}
