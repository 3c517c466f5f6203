import { dirname, resolve } from 'node:path';

/** Beside the contract or, with no contract file, in the working folder. */
export function defaultDocketUrl(contractFile: string | null | undefined): string {
  return `sqlite:${resolve(dirname(contractFile ?? '.'), '.countersign', 'docket.sqlite')}`;
}
