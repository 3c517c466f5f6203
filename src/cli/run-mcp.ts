import type { McpServer } from '@modelcontextprotocol/server';
import { SetupError } from '../common/setup-error.js';
import { loadContract } from '../contract/load.js';
import { LiveGateway } from '../gateway/live-gateway.js';
import { openRuntime, type Runtime } from '../gateway/runtime.js';
import type { Offer, SessionOptions } from '../gateway/session.js';
import { callerOf } from '../policy/caller.js';
import { entryLink } from '../server/links.js';
import { receiverOf } from '../server/webhook/receiver.js';
import type { Tool } from '../tools/tool.js';
import type { RecordingOptions } from '../verify/attempts/recording-session.js';
import { type CallerFlags, claimsOf } from './caller-flags.js';
import { exitWithin } from './exit-within.js';
import { flaggedCaller } from './flagged-caller.js';
import type { GatewayFlags } from './gateway-flags.js';
import { reloadOnHangup } from './reload-on-hangup.js';
import type { WebhookFlags } from './serve/flags.js';
import type { Extras } from './serve/mcp-extras.js';
import { untilStopped } from './until-stopped.js';
import { warn } from './warn.js';

export interface McpFlags extends GatewayFlags, CallerFlags, WebhookFlags, Partial<RecordingOptions> {
  readonly port?: number;
  readonly inbox: boolean;
  readonly shutdownSeconds: number;
}

export async function runMcp(flags: McpFlags): Promise<void> {
  const { record } = flags;
  if (record === undefined && (flags.example !== undefined || flags.recordRows))
    throw new SetupError('--example and --record-rows need --record FILE.');
  const reloader = await reloadOnHangup(flags.contract);
  const contract = await loadContract(flags.contract);
  const caller = flaggedCaller(contract, flags);
  const receiver = flags.webhookUrl ? receiverOf(flags.webhookUrl, flags.webhookSecret) : null;
  let origin: string | null = null;
  const reviewUrl = (entryId: string): string | null => origin && entryLink(origin, entryId);
  // The SDK loads while the database connects.
  const [runtime, { serveStdio }, { PipedTransport }, { createMcpServer }, { openSession }] =
    await Promise.all([
      openRuntime({ ...flags, contract, reviewUrl }),
      import('@modelcontextprotocol/server/stdio'),
      import('./piped-transport.js'),
      import('../adapters/mcp.js'),
      import('../gateway/open-session.js'),
    ]);
  const gateway = new LiveGateway(runtime);
  let extras: Promise<Extras | null> = Promise.resolve(null);
  // A reload can bring the first write, and with it the need for an inbox.
  const startWhatIsWanted = ({ contract: { writes } }: Runtime): void => {
    const inbox = flags.inbox && writes.length > 0;
    if (!inbox && !receiver) return;
    const start = async (running: Extras | null): Promise<Extras> => {
      const { startExtras } = await import('./serve/mcp-extras.js');
      const started = running ?? (await startExtras(gateway, { inbox, port: flags.port }, receiver));
      if (inbox) await started.serveInbox();
      origin = started.origin;
      return started;
    };
    extras = extras.then(start).catch((error: unknown) => {
      runtime.onError(error);
      return null;
    });
  };
  startWhatIsWanted(runtime);
  gateway.onChange(startWhatIsWanted);
  try {
    runtime.warnings.forEach(warn);
    const open = (options?: SessionOptions): Offer =>
      liveOffer(gateway, (current) => {
        const claims = { ...claimsOf(flags), ...options, prompt: { countsTokens: true } };
        const opened = openSession(current, claims);
        return { ...opened, tools: opened.tools.map((tool) => callableAfter(() => extras, tool)) };
      });
    const session =
      record === undefined
        ? open()
        : (await import('../verify/attempts/recording-session.js')).recordingSession(open, caller, {
            ...flags,
            record,
          });
    const transport = new PipedTransport();
    let latest: McpServer | undefined;
    const connect = (): McpServer => {
      latest = createMcpServer(session, { changes: true });
      return latest;
    };
    const server = serveStdio(connect, { transport, onerror: runtime.onError });
    gateway.onChange(() => {
      if (latest?.isConnected()) latest.server.sendToolListChanged().catch(runtime.onError);
    });
    reloader.start({
      gateway,
      check: (next) => callerOf(next, claimsOf(flags)),
      onLoaded: console.error,
      onWarning: warn,
      onRefused: (line) => console.error(`countersign: ${line}`),
    });
    await Promise.race([untilStopped(), transport.done]);
    exitWithin(flags.shutdownSeconds, runtime.storage.audit, warn);
    await server.close();
  } finally {
    await reloader.stop();
    await (await extras)?.close();
    await runtime.close();
  }
}

/** Its tools and its prompt are always those of the contract in force. */
function liveOffer(gateway: LiveGateway, open: (runtime: Runtime) => Required<Offer>): Offer {
  const current = gateway.derived(open);
  current();
  return {
    get tools() {
      return current().tools;
    },
    get prompt() {
      return current().prompt;
    },
    recordUnknownCall: (tool) => current().recordUnknownCall(tool),
  };
}

/** The client need not wait for the inbox to start, but a call does, since its answer may hold a link. */
const callableAfter = (ready: () => Promise<unknown>, tool: Tool): Tool => ({
  ...tool,
  call: (input, context) => ready().then(() => tool.call(input, context)),
});
