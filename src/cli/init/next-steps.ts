import type { Closed } from '../../contract/starter/closed.js';
import type { Starter } from '../../contract/starter/starter-contract.js';
import { fullName } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import { quoteName } from '../../sql/print/quote.js';
import { ownCommand } from '../own-command.js';
import { printable } from '../terminal.js';
import { clientEntry, type Launch, PASSWORD_PLACEHOLDER } from './client-entry.js';

export interface Written {
  readonly file: string;
  readonly closed: Closed;
  readonly starter: Starter;
  readonly dialect: Dialect | null;
}

/** What `init` tells a person: what it wrote, the entry for their MCP client, and what to do next. */
export function nextSteps({ file, closed, starter, dialect }: Written, launch: Launch): string {
  const run = (...args: string[]): string => `\n     ${ownCommand(...args)}`;
  const { length } = closed.allowed;
  const [first] = closed.allowed;
  const count =
    first &&
    dialect &&
    `SELECT COUNT(*) FROM ${quoteName(first.schema, dialect)}.${quoteName(first.name, dialect)}`;
  const steps = [
    'Open the contract, and remove the tables that the agent does not need.',
    count &&
      `Try a read${launch.dbVariable ? ', with COUNTERSIGN_DB set to the database URL' : ''}:${run('query', ...launch.readFlags, count)}`,
    starter.suggestsWrite &&
      `To let the agent propose changes, uncomment the "writes" block and restart the client.\n   Then sign in to review them:${run('inbox', ...launch.docketFlags)}`,
  ].filter(Boolean);
  return [
    `Wrote ${file}, which allows ${length} ${length === 1 ? 'table' : 'tables'}.`,
    closedText(closed),
    "Add this to your MCP client's configuration:",
    JSON.stringify(clientEntry(launch), null, 2),
    launch.dbVariable &&
      (launch.dbVariable.includes(PASSWORD_PLACEHOLDER)
        ? `The password is not printed or saved. Replace ${PASSWORD_PLACEHOLDER} in COUNTERSIGN_DB with it, percent-encoded.`
        : `Replace ${launch.dbVariable} in COUNTERSIGN_DB.`),
    `Next:\n${steps.map((step, index) => `${index + 1}. ${step}`).join('\n')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

const MOST_LISTED = 30;

function closedText({ leftOut, blocked }: Closed): string {
  const listed = (heading: string, lines: readonly string[]): string[] => {
    const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
    return lines.length > 0
      ? [[heading, ...lines.slice(0, MOST_LISTED), ...more].map(printable).join('\n  ')]
      : [];
  };
  return [
    ...listed(
      'These are left out. To open one, add it to allowed_tables, and a view to access.shared too:',
      Array.from(leftOut, ([table, reason]) => `${fullName(table)} (${reason})`),
    ),
    ...listed(
      'These columns look personal or secret, and are blocked. To open one, remove it from blocked_columns:',
      Array.from(blocked, ([table, names]) => `${fullName(table)}: ${names.join(', ')}`),
    ),
  ].join('\n\n');
}
