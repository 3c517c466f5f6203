import { InvalidArgumentError, Option } from 'commander';
import { DEFAULT_MEMORY_MB, LEAST_MEMORY_MB } from '../engines/limits.js';
import { DEFAULT_READ_LIMITS } from '../reads/read-limits.js';

/** Every flag can also come from its `COUNTERSIGN_*` variable. */
export function flag(flags: string, description: string): Option {
  const option = new Option(flags, description);
  const variable = `COUNTERSIGN_${option.name().replaceAll('-', '_').toUpperCase()}`;
  // Commander turns a switch on for any value at all, even COUNTERSIGN_LENIENT=false.
  const unset = option.required ? /^$/ : /^(|0|false|no|off)$/i;
  if (unset.test(process.env[variable]?.trim() ?? '')) delete process.env[variable];
  return option.env(variable);
}

export function wholeNumber(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text.trim()) && Number(text) >= min && Number(text) <= max) return Number(text);
    const upTo = max < Number.MAX_SAFE_INTEGER ? ` to ${max}` : '';
    throw new InvalidArgumentError(`Give a whole number from ${min}${upTo}.`);
  };
}

export const contractFlag = (): Option =>
  flag('--contract <file>', 'the contract file').makeOptionMandatory();

export const dbFlag = (): Option =>
  flag('--db <url>', 'duckdb:PATH, duckdb::memory:, sqlite:PATH, postgres://…, mysql://… or trino://…');

export const setupFlag = (): Option =>
  flag('--setup <file.sql>', 'fill an in-memory database from this file first');

export const docketFlag = (): Option =>
  flag('--docket <url>', 'sqlite:PATH, postgres://… or memory: (default: .countersign/ beside the contract)');

export const tenantFlag = (): Option => flag('--tenant <name>', 'the tenant').default('default');

export const lenientFlag = (): Option =>
  flag('--lenient', "restore agentic-data-contracts' three looser readings");

export const jsonFlag = (): Option => flag('--json', 'print JSON alone');

export const maxRowsFlag = (): Option =>
  flag(
    '--max-rows <n>',
    `cut a result at this many rows (default: ${DEFAULT_READ_LIMITS.maxRows})`,
  ).argParser(wholeNumber(1));

export const maxMemoryFlag = (): Option =>
  flag(
    '--max-memory-mb <n>',
    `the memory that DuckDB's or SQLite's queries may take (default: ${DEFAULT_MEMORY_MB})`,
  ).argParser(wholeNumber(LEAST_MEMORY_MB));

export const maxBytesFlag = (): Option =>
  flag('--max-bytes <n>', `cut a result at this size (default: ${DEFAULT_READ_LIMITS.maxBytes})`).argParser(
    wholeNumber(1),
  );
