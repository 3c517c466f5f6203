import type { Command } from 'commander';
import { contractFlag, dbFlag, flag, jsonFlag, setupFlag } from '../options.js';

interface LedgerFlags {
  readonly contract: string;
  readonly db: string;
  readonly setup?: string;
  readonly role: string;
  readonly withoutUndo?: boolean;
  readonly json?: boolean;
}

export function addLedgerCommand(program: Command): void {
  program
    .command('ledger')
    .description("print the ledger's DDL and the least grants that the contract's writes need, for a DBA")
    .addOption(contractFlag())
    .addOption(dbFlag().makeOptionMandatory())
    .addOption(setupFlag())
    .addOption(
      flag('--role <name>', 'the writing role; in MySQL, user or user@host').default('countersign_writer'),
    )
    .addOption(flag('--without-undo', 'leave out the grants that only an undo needs'))
    .addOption(jsonFlag())
    .action(async (flags: LedgerFlags) => {
      const statements = await statementsFor(flags);
      console.log(
        flags.json ? JSON.stringify({ statements }) : statements.map((sql) => `${sql};`).join('\n'),
      );
    });
}

async function statementsFor(flags: LedgerFlags): Promise<string[]> {
  const { loadContract } = await import('../../contract/load.js');
  const { openTarget } = await import('../../gateway/open-target.js');
  const { bindAll } = await import('../../writes/declarations/bind-write.js');
  const { setupStatements } = await import('../../writes/target/grants.js');
  const contract = await loadContract(flags.contract);
  const database = await openTarget(flags, false);
  try {
    const catalog = await database.engine.catalog();
    const options = { role: flags.role, undo: !flags.withoutUndo, contract };
    return await setupStatements(database.engine, bindAll(contract, catalog), catalog, options);
  } finally {
    await database.close();
  }
}
