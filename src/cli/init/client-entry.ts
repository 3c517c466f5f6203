import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { absoluteUrl, redactUrl } from '../../engines/database-url.js';
import { docketUrl } from '../open-docket.js';

export interface Target {
  /** Absolute. */
  readonly contract: string;
  readonly db?: string | undefined;
  readonly setup?: string | undefined;
}

/** How to start this very program from any folder, whether it is a clone or an installed package. */
export interface Launch {
  readonly command: string;
  readonly script: string;
  readonly readFlags: readonly string[];
  readonly docketFlags: readonly string[];
  /** What `COUNTERSIGN_DB` must hold, with a placeholder, when the URL cannot be printed. */
  readonly dbVariable: string | null;
}

export const PASSWORD_PLACEHOLDER = 'YOUR_PASSWORD';

export function launchFor({ contract, db, setup }: Target): Launch {
  const url = db === undefined ? null : absoluteUrl(db.trim());
  const printable = url && redactUrl(url) === url ? url : null;
  return {
    command: process.execPath,
    script: fileURLToPath(new URL('../main.js', import.meta.url)),
    readFlags: [
      '--contract',
      contract,
      ...(printable ? ['--db', printable] : []),
      ...(setup ? ['--setup', resolve(setup)] : []),
    ],
    docketFlags: ['--docket', docketUrl({ contract })],
    dbVariable: printable
      ? null
      : url
        ? redactUrl(url).replaceAll('***', PASSWORD_PLACEHOLDER)
        : 'YOUR_DATABASE_URL',
  };
}

export function clientEntry({ command, script, readFlags, docketFlags, dbVariable }: Launch): object {
  const args = [script, 'mcp', ...readFlags, ...docketFlags];
  return {
    mcpServers: {
      countersign: { command, args, ...(dbVariable && { env: { COUNTERSIGN_DB: dbVariable } }) },
    },
  };
}
