import { resolve } from 'node:path';
import { absoluteUrl, redactUrl } from '../../engines/database-url.js';
import { docketUrl } from '../open-docket.js';
import { PROGRAM } from '../own-command.js';

export interface Target {
  /** Absolute. */
  readonly contract: string;
  readonly db?: string | undefined;
  readonly setup?: string | undefined;
}

/** The flags that start the gateway from any folder. */
export interface Launch {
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

export function clientEntry({ readFlags, docketFlags, dbVariable }: Launch): object {
  const args = [PROGRAM, 'mcp', ...readFlags, ...docketFlags];
  return {
    mcpServers: {
      countersign: {
        command: process.execPath,
        args,
        ...(dbVariable && { env: { COUNTERSIGN_DB: dbVariable } }),
      },
    },
  };
}
