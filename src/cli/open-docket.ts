import type { Command } from 'commander';
import { defaultDocketUrl } from '../stores/default-docket.js';
import type { Storage } from '../stores/storage.js';
import { docketFlag, flag } from './options.js';

export interface DocketFlags {
  readonly docket?: string | undefined;
  readonly contract?: string | undefined;
}

/** The flags of a command that needs only the Docket. */
export const withDocketFlags = (command: Command): Command =>
  command
    .addOption(docketFlag())
    .addOption(flag('--contract <file>', 'find the default Docket beside this contract'));

export function docketUrl({ docket, contract }: DocketFlags): string {
  return docket ?? defaultDocketUrl(contract);
}

/** A command that only reads or decides passes `create: false`. */
export async function openDocket(
  flags: DocketFlags,
  options: { readonly create: boolean },
): Promise<Storage> {
  const { openStorage } = await import('../stores/open-storage.js');
  return openStorage(docketUrl(flags), options);
}

export async function withDocket<Result>(
  flags: DocketFlags,
  options: { readonly create: boolean },
  work: (storage: Storage) => Promise<Result>,
): Promise<Result> {
  const storage = await openDocket(flags, options);
  try {
    return await work(storage);
  } finally {
    await storage.close();
  }
}
