import { setFlagsFromString } from 'node:v8';
import { SetupError } from '../../common/setup-error.js';
import { LiveGateway } from '../../gateway/live-gateway.js';
import { openRuntime } from '../../gateway/runtime.js';
import { entryLink } from '../../server/links.js';
import { createLog, logFailure } from '../../server/log.js';
import { startTracing } from '../../server/monitor/tracing.js';
import { startServer } from '../../server/start-server.js';
import { receiverOf } from '../../server/webhook/receiver.js';
import { WebhookSender } from '../../server/webhook/sender.js';
import { exitWithin } from '../exit-within.js';
import { reloadOnHangup } from '../reload-on-hangup.js';
import { untilStopped } from '../until-stopped.js';
import type { ServeFlags } from './flags.js';
import { oidcOptions } from './oidc-options.js';

const isLoopback = (host: string): boolean => /^(localhost|::1|127\.[\d.]+)$/.test(host);

export async function runServe(flags: ServeFlags): Promise<void> {
  const { host, port, publicUrl, publishContract, webhookUrl } = flags;
  const oidc = oidcOptions(flags);
  const metricsToken = metricsTokenOf(flags);
  const receiver = webhookUrl ? receiverOf(webhookUrl, flags.webhookSecret) : null;
  // Under load V8 lets the heap grow to four times what is live before it collects.
  setFlagsFromString('--heap-growing-percent=50');
  const log = createLog(flags.logLevel);
  const tracing = await startTracing(log);
  let isTracingOver: boolean | undefined;
  let origin: string | null = null;
  const reloader = await reloadOnHangup(flags.contract);
  const runtime = await openRuntime({
    ...flags,
    reviewUrl: (entryId) => origin && entryLink(origin, entryId),
    onError: (error) => logFailure(log, error),
  });
  try {
    const { storage, clock, contract, digest } = runtime;
    const gateway = new LiveGateway(runtime);
    const webhook =
      receiver && (await WebhookSender.open({ receiver, storage, clock, log, origin: () => origin }));
    const allowHost = [host.toLowerCase(), ...(flags.allowHost ?? [])];
    const server = await startServer(
      {
        storage,
        clock,
        log,
        gateway,
        shown: () => gateway.current,
        limits: flags,
        publicUrl,
        allowHost,
        oidc,
        publishContract,
        metricsToken,
        traced: tracing !== null,
      },
      host,
      port,
    );
    try {
      origin = server.origin;
      await storage.inboxes.announce(origin, 'served');
      webhook?.start();
      for (const warning of [...runtime.warnings, ...warningsOf(flags)]) log.warn(warning);
      reloader.start({
        gateway,
        onLoaded: (line) => log.info({ digest: gateway.current.digest }, line),
        onWarning: (line) => log.warn(line),
        onRefused: (line) => log.error(line),
      });
      const stopped = untilStopped();
      log.info({ url: server.localOrigin, publicUrl, contract: contract.name, digest }, 'listening');
      console.log(`Listening on ${server.localOrigin}\n  MCP    ${origin}/mcp\n  Inbox  ${origin}/`);
      await stopped;
      exitWithin(flags.shutdownSeconds, storage.audit, (message) => log.error(message));
      log.info('stopping');
    } finally {
      await Promise.all([server.close(), webhook?.stop(), reloader.stop()]);
    }
  } finally {
    [isTracingOver] = await Promise.all([tracing?.stop(), runtime.close()]);
  }
  // An exporter cannot be told to give up, and all else is closed.
  if (isTracingOver === false) process.exit();
}

/** A secret that is read from a file often ends in a line break. */
function metricsTokenOf({ metricsToken }: ServeFlags): string | undefined {
  const token = metricsToken?.trim();
  if (token === undefined || /^[!-~]{16,}$/.test(token)) return token;
  throw new SetupError(
    '--metrics-token takes 16 or more ASCII characters and no space, as "openssl rand -hex 32" gives.',
  );
}

function* warningsOf({ host, publicUrl, docket, oidcIssuer }: ServeFlags): Iterable<string> {
  if (!isLoopback(host) && !publicUrl?.startsWith('https:'))
    yield 'Other machines can connect, and tokens cross the network unencrypted. Put a proxy with TLS in front, and give its address as --public-url.';
  if (docket?.trim().toLowerCase() === 'memory:' && !oidcIssuer)
    yield 'No token can be made for a memory: Docket, so nobody can connect. Use sqlite:PATH or postgres://….';
}
