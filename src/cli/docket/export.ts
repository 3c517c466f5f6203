import { type Command, Option } from 'commander';
import { STATUSES, type Status } from '../../protocol/entry.js';
import { type DocketFlags, withDocket, withDocketFlags } from '../open-docket.js';
import { flag, tenantFlag } from '../options.js';

interface ExportFlags extends DocketFlags {
  readonly tenant: string;
  readonly allTenants?: boolean;
  readonly status?: Status;
  readonly format: 'jsonl' | 'csv';
}

export function addExportCommand(docket: Command): void {
  withDocketFlags(docket.command('export'))
    .description('print entries in filing order, as JSON Lines or CSV')
    .addOption(tenantFlag())
    .addOption(flag('--all-tenants', "every tenant's entries"))
    .addOption(flag('--status <status>', 'only entries with this status').choices(STATUSES))
    .addOption(
      flag('--format <format>', 'a line for each entry, or a row for each field')
        .choices(['jsonl', 'csv'])
        .default('jsonl'),
    )
    .addOption(new Option('--json').hideHelp().implies({ format: 'jsonl' }))
    .action(async (flags: ExportFlags) => {
      const { createGate } = await import('../../gate/index.js');
      const { printEach } = await import('../print-each.js');
      const { CSV_START, csvRowsOf } = await import('./csv.js');
      const { withTheirRows } = await import('../../writes/rows/exported.js');
      const { tenant: tenantId, status } = flags;
      await withDocket(flags, { create: false }, async (storage) => {
        const gate = createGate({ docket: storage.docket });
        const entries = gate.export(flags.allTenants ? { allTenants: true, status } : { tenantId, status });
        const views = withTheirRows(gate, entries, (entryId, why) => {
          process.stderr.write(`Entry ${entryId} is exported without its rows. ${why}\n`);
          process.exitCode = 1;
        });
        if (flags.format === 'csv') {
          process.stdout.write(CSV_START);
          return printEach(views, csvRowsOf);
        }
        return printEach(
          views,
          ({ entry, labels, links, attachment, result, rows }) =>
            `${JSON.stringify({ ...entry, labels, links, attachment, result, rows })}\n`,
        );
      });
    });
}
