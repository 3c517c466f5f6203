import type { Command } from 'commander';
import { withGatewayFlags } from '../gateway-flags.js';
import { type ServeFlags, withServerFlags, withWebhookFlags } from '../serve/flags.js';

export function addServeCommand(program: Command): void {
  withWebhookFlags(withServerFlags(withGatewayFlags(program.command('serve'))))
    .description('serve MCP, the API and the inbox over HTTP')
    .action(async (flags: ServeFlags) => (await import('../serve/run-serve.js')).runServe(flags));
}
