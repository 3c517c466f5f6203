import { finished } from 'node:stream/promises';
import { openRuntime } from '../gateway/runtime.js';
import { MemoryBudgetStore } from '../reads/memory-budget-store.js';
import type { GatewayFlags } from './gateway-flags.js';
import { untilStopped } from './until-stopped.js';
import { warn } from './warn.js';

export interface McpFlags extends GatewayFlags {
  readonly principal?: string;
  readonly tenant: string;
}

export async function runMcp({ principal, tenant, ...flags }: McpFlags): Promise<void> {
  // The SDK loads while the database connects. One process is one caller, so its budget needs no store.
  const [runtime, { serveStdio }, { createMcpServer }, { openSession }] = await Promise.all([
    openRuntime(flags, new MemoryBudgetStore()),
    import('@modelcontextprotocol/server/stdio'),
    import('../adapters/mcp.js'),
    import('../gateway/open-session.js'),
  ]);
  try {
    runtime.warnings.forEach(warn);
    const session = openSession(runtime, { principal, tenant });
    const server = serveStdio(() => createMcpServer(session), { onerror: runtime.onError });
    await Promise.race([untilStopped(), finished(process.stdin).catch(runtime.onError)]);
    await server.close();
  } finally {
    await runtime.close();
  }
}
