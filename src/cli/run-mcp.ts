import { SetupError } from '../common/setup-error.js';
import { loadContract } from '../contract/load.js';
import { openRuntime } from '../gateway/runtime.js';
import type { Offer, SessionOptions } from '../gateway/session.js';
import { MemoryBudgetStore } from '../reads/memory-budget-store.js';
import { entryLink } from '../server/links.js';
import { receiverOf } from '../server/webhook/receiver.js';
import type { Tool } from '../tools/tool.js';
import type { RecordingOptions } from '../verify/attempts/recording-session.js';
import type { CallerFlags } from './caller-flags.js';
import { flaggedCaller } from './flagged-caller.js';
import type { GatewayFlags } from './gateway-flags.js';
import type { WebhookFlags } from './serve/flags.js';
import { untilStopped } from './until-stopped.js';
import { warn } from './warn.js';

export interface McpFlags extends GatewayFlags, CallerFlags, WebhookFlags, Partial<RecordingOptions> {
  readonly port?: number;
  readonly inbox: boolean;
}

export async function runMcp(flags: McpFlags): Promise<void> {
  const { record } = flags;
  if (record === undefined && (flags.example !== undefined || flags.recordRows))
    throw new SetupError('--example and --record-rows need --record FILE.');
  const contract = await loadContract(flags.contract);
  const caller = flaggedCaller(contract, flags);
  const receiver = flags.webhookUrl ? receiverOf(flags.webhookUrl, flags.webhookSecret) : null;
  let origin: string | null = null;
  const reviewUrl = (entryId: string): string | null => origin && entryLink(origin, entryId);
  // The SDK loads while the database connects. One process is one caller, so its budget needs no store.
  const [runtime, { serveStdio }, { PipedTransport }, { createMcpServer }, { openSession }] =
    await Promise.all([
      openRuntime({ ...flags, contract, reviewUrl }, new MemoryBudgetStore()),
      import('@modelcontextprotocol/server/stdio'),
      import('./piped-transport.js'),
      import('../adapters/mcp.js'),
      import('../gateway/open-session.js'),
    ]);
  const inbox = flags.inbox && contract.writes.length > 0;
  const extras = (async () => {
    if (!inbox && !receiver) return null;
    const { startExtras } = await import('./serve/mcp-extras.js');
    const started = await startExtras(runtime, { inbox, port: flags.port }, receiver);
    origin = started.origin;
    return started;
  })().catch(runtime.onError);
  try {
    runtime.warnings.forEach(warn);
    const open = (options?: SessionOptions): Offer => {
      const opened = openSession(runtime, { ...caller, ...options, prompt: { countsTokens: true } });
      return { ...opened, tools: opened.tools.map((tool) => callableAfter(extras, tool)) };
    };
    const session =
      record === undefined
        ? open()
        : (await import('../verify/attempts/recording-session.js')).recordingSession(open, caller, {
            ...flags,
            record,
          });
    const transport = new PipedTransport();
    const server = serveStdio(() => createMcpServer(session), { transport, onerror: runtime.onError });
    await Promise.race([untilStopped(), transport.done]);
    await server.close();
  } finally {
    await (await extras)?.close();
    await runtime.close();
  }
}

/** The client need not wait for the inbox to start, but a call does, since its answer may hold a link. */
const callableAfter = (ready: Promise<unknown>, tool: Tool): Tool => ({
  ...tool,
  call: (input, context) => ready.then(() => tool.call(input, context)),
});
