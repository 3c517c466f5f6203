import type { Command } from 'commander';
import { SetupError } from '../../common/setup-error.js';
import type { Storage } from '../../stores/storage.js';
import { type DocketFlags, withDocket, withDocketFlags } from '../open-docket.js';
import { jsonFlag } from '../options.js';

const BATCH = 500;

interface PurgeFlags extends DocketFlags {
  readonly olderThan?: string;
  readonly tenant?: string;
  readonly audit?: boolean;
  readonly force?: boolean;
  readonly yes?: boolean;
  readonly json?: boolean;
}

interface Removed {
  readonly entries: number;
  readonly conversations?: number;
  readonly auditRecords?: number;
}

export function addPurgeCommand(docket: Command): void {
  // What to delete, and the consent to it, never come from the environment or from a default.
  withDocketFlags(docket.command('purge'))
    .description('remove old entries and conversations, or all that is kept of a tenant')
    .option(
      '--older-than <age>',
      'entries settled longer ago than this (90d), or before a date (2026-01-31, UTC)',
    )
    .option('--tenant <name>', 'with --older-than, only this tenant; alone, everything of this tenant')
    .option('--audit', 'with --older-than, remove audit records of that age too')
    .option('--force', 'purge a tenant even if it has pending or unexecuted entries')
    .option('--yes', 'do it; without this, only say what would go')
    .addOption(jsonFlag())
    .action(async (flags: PurgeFlags) => {
      const purge = await planOf(flags);
      const removed = await withDocket(flags, { create: false }, purge);
      const audit = removed.auditRecords === undefined ? '' : ` and ${removed.auditRecords} audit records`;
      const { entries, conversations } = removed;
      const idle = conversations ? ` and ${conversations} conversation${conversations === 1 ? '' : 's'}` : '';
      console.log(flags.json ? JSON.stringify(removed) : `Removed ${countOf(entries)}${idle}${audit}.`);
    });
}

async function planOf(flags: PurgeFlags): Promise<(storage: Storage) => Promise<Removed>> {
  const { olderThan, tenant, audit } = flags;
  if (tenant?.trim() === '') throw new SetupError('--tenant is blank.');
  if (audit && (tenant !== undefined || olderThan === undefined)) {
    throw new SetupError('--audit goes with --older-than and no --tenant: all tenants share one chain.');
  }
  if (olderThan !== undefined) {
    const cutoff = await cutoffOf(olderThan.trim());
    return (storage) => purgeByAge(storage, cutoff, flags);
  }
  if (tenant !== undefined) return (storage) => purgeTenant(storage, tenant, flags);
  throw new SetupError('Say what to remove: --older-than AGE, --tenant NAME, or both.');
}

async function cutoffOf(age: string): Promise<Date> {
  const { durationMs } = await import('../../contract/duration.js');
  const isDate = /^\d{4}-\d\d-\d\d$/.test(age);
  const cutoff = new Date(isDate ? age : Date.now() - durationMs(age));
  // Date takes 30 February for a day in March.
  if (cutoff.getTime() <= Date.now() && (!isDate || cutoff.toISOString().startsWith(age))) return cutoff;
  throw new SetupError('--older-than takes an age, such as 12h or 90d, or a past date, such as 2026-01-31.');
}

async function purgeByAge({ docket, audit }: Storage, cutoff: Date, flags: PurgeFlags): Promise<Removed> {
  const { tenant: tenantId } = flags;
  if (!flags.yes) {
    const whose = tenantId === undefined ? 'every tenant' : `tenant "${tenantId}"`;
    throw unconfirmed(
      `the entries of ${whose} settled before ${cutoff.toISOString()}, the conversations idle since then${flags.audit ? ', and the audit records from before then' : ''}`,
    );
  }
  // The log goes first: if it does not verify, nothing at all is removed.
  const fault = flags.audit ? (await audit.verify()).fault : null;
  if (fault)
    throw new Error(`Nothing was removed from the audit log, which does not verify. ${fault.message}`);
  const trimmed = flags.audit ? { auditRecords: await audit.trim(cutoff) } : {};
  let entries = 0;
  let conversations = 0;
  for (let more = true; more; ) {
    const batch = await docket.retire(
      tenantId === undefined ? { allTenants: true } : { tenantId },
      BATCH,
      cutoff,
    );
    entries += batch.removed;
    conversations += batch.conversations ?? 0;
    more = batch.more;
  }
  return { entries, ...(conversations > 0 && { conversations }), ...trimmed };
}

async function purgeTenant({ docket }: Storage, tenantId: string, flags: PurgeFlags): Promise<Removed> {
  const now = new Date();
  const open =
    (await docket.count({ tenantId, status: 'pending' }, now)) +
    (await docket.count({ tenantId, unexecuted: true }, now));
  if (open > 0 && !flags.force) {
    throw new SetupError(
      `Nothing was removed: tenant "${tenantId}" has ${countOf(open)} pending or not yet executed. Settle them, or add --force and --yes.`,
    );
  }
  if (!flags.yes) {
    const entries = countOf(await docket.count({ tenantId }, now));
    throw unconfirmed(
      `everything of tenant "${tenantId}": ${entries}, its tokens, its conversations and the content of its audit records`,
    );
  }
  return { entries: await docket.purge(tenantId) };
}

const countOf = (entries: number): string => `${entries} ${entries === 1 ? 'entry' : 'entries'}`;

const unconfirmed = (what: string): SetupError =>
  new SetupError(`Nothing was removed. This would remove, for good, ${what}. Add --yes to do it.`);
