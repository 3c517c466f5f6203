import { type Command, Option } from 'commander';
import { MOST_ROWS } from '../../contract/declared-write.js';
import { OUTCOMES } from '../../docket/search/search.js';
import { STATUSES } from '../../protocol/entry.js';
import { dayEdge } from '../docket/days.js';
import { addExportCommand } from '../docket/export.js';
import { addPurgeCommand } from '../docket/purge.js';
import { addResumeWebhooksCommand } from '../docket/resume-webhooks.js';
import { withDocketFlags } from '../open-docket.js';
import { flag, jsonFlag, tenantFlag, wholeNumber } from '../options.js';

const LARGEST_PAGE = 1000;
const ENTRY_ID = ['<id>', "the entry's id", (id: string): string => id.trim().toLowerCase()] as const;

// What a decision says has no COUNTERSIGN_* variable: one left in a shell would alter every later decision.
const repeatable = (flags: string, description: string): Option =>
  new Option(flags, `${description} (repeatable)`).argParser((value, earlier: string[] = []) => [
    ...earlier,
    value,
  ]);
const reasonOption = (): Option => new Option('--reason <text>', 'why; the agent can read it');
const hashOption = (): Option =>
  new Option('--hash <hash>', 'decide only if the entry still has the hash that "show" printed');

export function addDocketCommand(program: Command): void {
  const docket = program.command('docket').description('see proposed writes, and decide on them');
  const looking = (name: string, description: string): Command =>
    withDocketFlags(docket.command(name).description(description))
      .addOption(tenantFlag())
      .addOption(flag('--token <token>', "look as this reviewer, in the token's tenant"))
      .addOption(jsonFlag());
  const acting = (
    name: 'approve' | 'reject' | 'withdraw' | 'resubmit' | 'refile' | 'undo',
    description: string,
  ): Command =>
    withDocketFlags(docket.command(name).description(description))
      .argument(...ENTRY_ID)
      .addOption(flag('--token <token>', 'a reviewer\'s token, from "token create"').makeOptionMandatory())
      .addOption(flag('--tenant <name>', "act only if this is the token's tenant"))
      .addOption(jsonFlag())
      .action(async (id, flags) => (await import('../docket/act.js'))[name](id, flags));

  looking('list', 'list entries in filing order')
    .addOption(flag('--status <status>', 'only entries with this status').choices(STATUSES))
    .addOption(flag('--outcome <outcome>', 'only entries that ended so').choices(OUTCOMES))
    .addOption(flag('--search <words>', 'only entries with all these words in a label, key or value'))
    .addOption(
      flag('--from <date>', 'only entries filed on this day (UTC) or later').argParser(dayEdge('start')),
    )
    .addOption(
      flag('--to <date>', 'only entries filed on this day (UTC) or earlier').argParser(dayEdge('end')),
    )
    .addOption(flag('--write <name>', 'only entries of this write'))
    .addOption(flag('--proposer <name>', "only this proposer's entries"))
    .addOption(flag('--newest-first', 'in reverse order'))
    .addOption(flag('--limit <n>', 'the size of a page').argParser(wholeNumber(1, LARGEST_PAGE)).default(100))
    .addOption(new Option('--cursor <cursor>', 'continue from the page before'))
    .action(async (flags) => (await import('../docket/look.js')).list(flags));

  looking('show', "print an entry's card: before, after, and where each value came from")
    .argument(...ENTRY_ID)
    .action(async (id, flags) => (await import('../docket/show.js')).show(id, flags));

  looking('rows', "print a change set's rows")
    .argument(...ENTRY_ID)
    .addOption(new Option('--step <name>', 'the step, where several have many rows'))
    .addOption(new Option('--search <text>', 'only rows with this in a key, a label or a value'))
    .addOption(
      new Option('--only <kind>', 'only rows of this kind').choices(['stale', 'left-out', 'corrected']),
    )
    .addOption(new Option('--offset <n>', 'skip this many').argParser(wholeNumber(0, MOST_ROWS)))
    .addOption(
      new Option('--limit <n>', 'at most this many (100, or all with --csv)').argParser(
        wholeNumber(1, MOST_ROWS),
      ),
    )
    .addOption(new Option('--csv', 'for a spreadsheet').conflicts('json'))
    .action(async (id, flags) => (await import('../docket/show.js')).rows(id, flags));

  acting('approve', 'approve a write, with corrections if need be')
    .addOption(repeatable('--amend <field=value>', 'write this value instead; in a set, FIELD@ROW=VALUE'))
    .addOption(repeatable('--set-null <field>', 'write NULL instead'))
    .addOption(repeatable('--clear <field>', 'leave this field out of the write'))
    .addOption(repeatable('--leave-out <rows>', 'leave these rows out of a set, as in 3,7-9'))
    .addOption(reasonOption())
    .addOption(hashOption());
  acting('reject', 'reject a write').addOption(reasonOption().makeOptionMandatory()).addOption(hashOption());
  acting('withdraw', 'take a waiting write off the Docket without judging it').addOption(
    reasonOption().makeOptionMandatory(),
  );
  acting('resubmit', 'file an expired write again, with any late corrections');
  acting('refile', 'have the running gateway file a stale write again, from its rows as they are now');
  acting('undo', 'file the inverse of an executed write, for review').addOption(reasonOption());
  addExportCommand(docket);
  addPurgeCommand(docket);
  addResumeWebhooksCommand(docket);
}
