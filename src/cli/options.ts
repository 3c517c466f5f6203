import { Option } from 'commander';

/** Every flag can also come from its `COUNTERSIGN_*` variable. */
export function flag(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`COUNTERSIGN_${option.name().replace(/^no-/, 'NO_').replaceAll('-', '_').toUpperCase()}`);
}

export const contractFlag = (): Option =>
  flag('--contract <file>', 'the contract file').makeOptionMandatory();

export const dbFlag = (): Option =>
  flag('--db <url>', 'duckdb:PATH, duckdb::memory:, sqlite:PATH, postgres://… or mysql://…');

export const setupFlag = (): Option =>
  flag('--setup <file.sql>', 'fill an in-memory database from this file first');

export const docketFlag = (): Option =>
  flag('--docket <url>', 'sqlite:PATH, postgres://… or memory: (default: .countersign/ beside the contract)');

export const principalFlag = (): Option =>
  flag('--principal <name>', 'who the caller is (default: anonymous)');

export const tenantFlag = (): Option => flag('--tenant <name>', 'the tenant').default('default');

export const lenientFlag = (): Option =>
  flag('--lenient', "restore agentic-data-contracts' three looser readings");

export const jsonFlag = (): Option => flag('--json', 'print JSON alone');
