import { messageOf } from '../../common/setup-error.js';
import type { LiveGateway } from '../../gateway/live-gateway.js';
import type { Runtime } from '../../gateway/runtime.js';
import type { LocalInbox } from '../../server/inbox/local-inbox.js';
import { DEFAULT_SERVER_LIMITS } from '../../server/limits.js';
import { createLog } from '../../server/log.js';
import type { Receiver } from '../../server/webhook/receiver.js';
import { WebhookSender } from '../../server/webhook/sender.js';
import { warn } from '../warn.js';

/** An MCP client waits only a moment for its server to exit. */
const LIMITS = { ...DEFAULT_SERVER_LIMITS, shutdownSeconds: 1 };

export interface Extras {
  readonly origin: string | null;
  /** Starts the inbox, unless that has been done. It never rejects. */
  serveInbox(): Promise<void>;
  close(): Promise<void>;
}

/** What `mcp` runs for reviewers: the inbox and the webhook. */
export async function startExtras(
  gateway: LiveGateway,
  { inbox: wanted, port }: { readonly inbox: boolean; readonly port?: number },
  receiver: Receiver | null,
): Promise<Extras> {
  const { storage, clock } = gateway.current;
  const log = createLog('warn');
  let inbox: LocalInbox | null = null;
  let opening: Promise<void> | undefined;
  const origin = (): string | null => inbox?.origin ?? null;
  const webhook = receiver && (await WebhookSender.open({ receiver, storage, clock, log, origin }));

  async function openInbox(): Promise<void> {
    try {
      const { openLocalInbox } = await import('../../server/inbox/local-inbox.js');
      const shown = (): Runtime => gateway.current;
      inbox = await openLocalInbox({ storage, clock, log, shown, limits: LIMITS }, port);
      if (port && Number(new URL(inbox.origin).port || 80) !== port)
        warn(`Another program has port ${port}.`);
      console.error(`The inbox is at ${inbox.origin}. "countersign inbox" prints a link that signs you in.`);
    } catch (error) {
      warn(`The inbox is not served, but "countersign docket" can decide: ${messageOf(error)}`);
    }
  }
  const serveInbox = (): Promise<void> => {
    opening ??= openInbox();
    return opening;
  };

  if (wanted) await serveInbox();
  webhook?.start();
  return {
    get origin() {
      return origin();
    },
    serveInbox,
    close: async () => void (await Promise.all([inbox?.close(), webhook?.stop()])),
  };
}
