import { loadContract } from '../contract/load.js';
import { readCatalog, type TargetOptions } from '../gateway/open-target.js';
import { explainAccess, type Reason } from '../policy/explain.js';
import { Policy } from '../policy/policy.js';
import type { CallerFlags } from './caller-flags.js';
import { flaggedCaller } from './flagged-caller.js';
import { table } from './terminal.js';
import { warn } from './warn.js';

export interface AccessFlags extends TargetOptions, CallerFlags {
  readonly contract: string;
  readonly lenient?: boolean;
  readonly suggest?: boolean;
  readonly json?: boolean;
}

export async function printAccess(flags: AccessFlags): Promise<void> {
  const contract = await loadContract(flags.contract);
  const caller = flaggedCaller(contract, flags);
  const catalog = await readCatalog(flags, contract);
  const policy = new Policy({ contract, catalog, dialect: catalog.dialect, lenient: flags.lenient });
  const suggestion = policy.suggestion().join('\n');
  if (flags.suggest) {
    if (flags.json) console.log(JSON.stringify({ suggestion }));
    else if (suggestion) console.log(suggestion);
    else warn('No table is closed for want of a line.');
    return;
  }
  const { tables, writes } = explainAccess(contract, policy, caller);
  if (flags.json) console.log(JSON.stringify({ contract: contract.file, tables, writes }));
  else {
    console.log(
      table(
        ['table', 'rows', 'line', 'why'],
        tables.flatMap((each) => linesOf(each.table, each)),
      ),
    );
    if (writes.length > 0)
      console.log(
        `\n${table(
          ['write', 'rows', 'line', 'why'],
          writes.flatMap((each) => linesOf(each.write, each)),
        )}`,
      );
  }
  if (suggestion)
    warn('Some tables are closed to every caller. --suggest prints lines that would open them.');
}

function linesOf(
  name: string,
  { rows, reasons }: { readonly rows: string; readonly reasons: readonly Reason[] },
): string[][] {
  return reasons.map(({ line, says }, index) => [
    index === 0 ? name : '',
    index === 0 ? rows : '',
    String(line ?? ''),
    says,
  ]);
}
