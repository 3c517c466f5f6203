import { userInfo } from 'node:os';
import { systemClock } from '../../common/clock.js';
import { SetupError } from '../../common/setup-error.js';
import { checkNames } from '../../identity/names.js';
import { findInbox } from '../../server/inbox/find-inbox.js';
import type { LocalInbox } from '../../server/inbox/local-inbox.js';
import { DEFAULT_SERVER_LIMITS } from '../../server/limits.js';
import { signInLink } from '../../server/links.js';
import type { Shown } from '../../server/site.js';
import type { Storage } from '../../stores/storage.js';
import { exitWithin } from '../exit-within.js';
import { type DocketFlags, withDocket } from '../open-docket.js';
import { untilStopped } from '../until-stopped.js';
import { warn } from '../warn.js';

export interface InboxFlags extends DocketFlags {
  readonly reviewer?: string;
  readonly tenant: string;
  readonly role?: readonly string[];
  readonly publicUrl?: string;
  readonly serve?: boolean;
  readonly port?: number;
  readonly json?: boolean;
}

export async function runInbox(flags: InboxFlags): Promise<void> {
  const reviewer = { name: flags.reviewer ?? accountName(), tenant: flags.tenant, roles: flags.role };
  checkNames(reviewer);
  await withDocket(flags, { create: false }, async (storage) => {
    const own = flags.serve ? await serveInbox(storage, flags) : null;
    try {
      const origin = flags.publicUrl ?? own?.origin ?? (await findInbox(storage.inboxes));
      if (!origin) throw await noInbox(storage);
      const url = await signInLink(storage.signIns, origin, reviewer);
      const stopped = own && untilStopped();
      console.log(
        flags.json ? JSON.stringify({ url, reviewer: reviewer.name, tenant: reviewer.tenant }) : url,
      );
      console.error(`It signs in ${reviewer.name} (tenant ${reviewer.tenant}), once, within 15 minutes.`);
      if (own)
        console.error('Serving the inbox until Ctrl+C. An approved write runs once its gateway is up.');
      await stopped;
      if (own) exitWithin(DEFAULT_SERVER_LIMITS.shutdownSeconds, storage.audit, warn);
    } finally {
      await own?.close();
    }
  });
}

function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run as a user id that has no account.
    return 'reviewer';
  }
}

async function noInbox({ inboxes }: Storage): Promise<SetupError> {
  const served = (await inboxes.list()).find(({ kind }) => kind === 'served');
  const elsewhere = served
    ? ` If ${served.origin} is up but out of reach from here, pass it as --public-url.`
    : '';
  return new SetupError(
    `No inbox is running for this Docket. Start "countersign serve", or your MCP client with a contract that declares a write; or add --serve to run one here.${elsewhere}`,
  );
}

async function serveInbox(storage: Storage, { contract, port }: InboxFlags): Promise<LocalInbox> {
  const [{ openLocalInbox }, { createLog }] = await Promise.all([
    import('../../server/inbox/local-inbox.js'),
    import('../../server/log.js'),
  ]);
  const shown = contract === undefined ? undefined : await loadShown(contract);
  return openLocalInbox(
    {
      storage,
      clock: systemClock,
      log: createLog('warn'),
      limits: DEFAULT_SERVER_LIMITS,
      shown: shown && (() => shown),
    },
    port,
  );
}

async function loadShown(file: string): Promise<Shown> {
  const contract = await (await import('../../contract/load.js')).loadContract(file);
  const { model } = await (await import('../../contract/semantic-model.js')).loadSemanticModel(contract);
  const digest = await (await import('../../contract/digest.js')).digestContract(contract, model);
  return { layer: { contract, model }, digest };
}
