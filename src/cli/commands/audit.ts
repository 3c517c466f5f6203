import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Verification } from '../../audit/audit-log.js';
import { BLOCKED_OR_FAILED } from '../exit-status.js';
import { type DocketFlags, withDocket, withDocketFlags } from '../open-docket.js';
import { flag, jsonFlag } from '../options.js';

export function addAuditCommand(program: Command): void {
  const audit = program.command('audit').description('check or print the hash-chained log');

  withDocketFlags(audit.command('verify'))
    .description('check the chain, and name the first altered or missing record')
    .addOption(
      flag('--head <hash>', 'a head hash from an earlier check, kept elsewhere').argParser(parseHash),
    )
    .addOption(jsonFlag())
    .action(async (flags: DocketFlags & { head?: string; json?: boolean }) => {
      const verification = await withDocket(flags, { create: false }, (storage) =>
        storage.audit.verify({ head: flags.head }),
      );
      console.log(flags.json ? JSON.stringify(verification) : describe(verification));
      if (!verification.ok) process.exitCode = BLOCKED_OR_FAILED;
    });

  withDocketFlags(audit.command('export'))
    .description('print the log as JSON Lines')
    .addOption(flag('--tenant <name>', "only this tenant's records (default: the whole chain)"))
    .addOption(new Option('--json').hideHelp())
    .action(async (flags: DocketFlags & { tenant?: string }) => {
      const { printEach } = await import('../print-each.js');
      await withDocket(flags, { create: false }, (storage) =>
        printEach(storage.audit.export(flags.tenant), (record) => `${JSON.stringify(record)}\n`),
      );
    });
}

function parseHash(text: string): string {
  if (/^[0-9a-f]{64}$/i.test(text.trim())) return text.trim();
  throw new InvalidArgumentError('A head hash is the 64 hex digits that "audit verify" prints.');
}

function describe({ fault, head, checked, erased, removedThrough }: Verification): string {
  if (fault) return `The audit log is NOT intact. ${fault.message}`;
  return [
    `The audit log is intact: ${checked} ${checked === 1 ? 'record' : 'records'} checked.`,
    ...(removedThrough > 0 ? [`Retention removed records 1 to ${removedThrough}.`] : []),
    ...(erased > 0 ? [`Purges of tenants erased the content of ${erased}.`] : []),
    `Head: ${head.hash}`,
  ].join('\n');
}
