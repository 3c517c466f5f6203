import { type Command, InvalidArgumentError, Option } from 'commander';
import { AUDIT_KINDS, type AuditKind, type Verification } from '../../audit/audit-log.js';
import { type PeriodFlags, periodOf, withPeriodFlags } from '../audit/period.js';
import { BLOCKED_OR_FAILED } from '../exit-status.js';
import { type DocketFlags, withDocket, withDocketFlags } from '../open-docket.js';
import { flag, jsonFlag } from '../options.js';

interface LogFlags extends DocketFlags, PeriodFlags {
  readonly tenant?: string;
  readonly json?: boolean;
}

export function addAuditCommand(program: Command): void {
  const audit = program.command('audit').description('check, print or summarise the hash-chained log');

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

  withPeriodFlags(withDocketFlags(audit.command('export')))
    .description('print the log as JSON Lines')
    .addOption(flag('--tenant <name>', "only this tenant's records (default: the whole chain)"))
    .option('--principal <name>', "only this agent's or reviewer's records")
    .option('--kind <kinds>', `only these, with commas between: ${AUDIT_KINDS.join(', ')}`, parseKinds)
    .addOption(new Option('--json').hideHelp())
    .action(async (flags: LogFlags & { principal?: string; kind?: AuditKind[] }) => {
      const { printEach } = await import('../print-each.js');
      const filter = { ...(await periodOf(flags)), principal: flags.principal, kinds: flags.kind };
      await withDocket(flags, { create: false }, (storage) =>
        printEach(storage.audit.export(flags.tenant, filter), (record) => `${JSON.stringify(record)}\n`),
      );
    });

  withPeriodFlags(withDocketFlags(audit.command('summary')))
    .description('who read what, what was refused, how long approvals took, and how each write fared')
    .addOption(flag('--tenant <name>', "only this tenant's records (default: every tenant's)"))
    .addOption(jsonFlag())
    .action(async (flags: LogFlags) => {
      const { summarise } = await import('../../audit/summary/summarise.js');
      const { summaryText } = await import('../audit/summary-text.js');
      const scope = { ...(await periodOf(flags)), tenant: flags.tenant };
      const summary = await withDocket(flags, { create: false }, (storage) =>
        summarise(storage.audit, scope),
      );
      console.log(flags.json ? JSON.stringify(summary) : summaryText(summary));
    });

  withDocketFlags(audit.command('contracts'))
    .description('list the contracts that were in force, or print the one with this digest')
    .argument('[digest]', "a record's contractDigest, or its start")
    .addOption(jsonFlag())
    .action(async (digest: string | undefined, flags: DocketFlags & { json?: boolean }) => {
      const { keptContract, listContracts } = await import('../audit/kept-contracts.js');
      await withDocket(flags, { create: false }, async ({ contracts }) => {
        if (digest === undefined) console.log(await listContracts(contracts, flags.json ?? false));
        // With no final newline, the output hashes to the digest.
        else process.stdout.write(await keptContract(contracts, digest));
      });
    });
}

function parseKinds(text: string, earlier: readonly AuditKind[] = []): AuditKind[] {
  const kinds = text.split(',').map((given) => {
    const kind = AUDIT_KINDS.find((each) => each === given.trim().toLowerCase());
    if (kind) return kind;
    throw new InvalidArgumentError(`The kinds are ${AUDIT_KINDS.join(', ')}.`);
  });
  return [...earlier, ...kinds];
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
