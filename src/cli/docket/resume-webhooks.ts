import type { Command } from 'commander';
import { type DocketFlags, withDocket, withDocketFlags } from '../open-docket.js';
import { jsonFlag } from '../options.js';

export function addResumeWebhooksCommand(docket: Command): void {
  withDocketFlags(docket.command('resume-webhooks'))
    .description('send notices again to receivers that were dropped or paused')
    .addOption(jsonFlag())
    .action(async (flags: DocketFlags & { readonly json?: boolean }) => {
      const resumed = await withDocket(flags, { create: false }, (storage) => storage.resumeOutboxes());
      const words = `Resumed ${resumed} ${resumed === 1 ? 'receiver' : 'receivers'}.`;
      console.log(flags.json ? JSON.stringify({ resumed }) : words);
    });
}
