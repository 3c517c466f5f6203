import { Command } from 'commander';
import { VERSION } from '../common/package.js';
import { addAccessCommand } from './commands/access.js';
import { addAuditCommand } from './commands/audit.js';
import { addCheckCommand } from './commands/check.js';
import { addConformanceCommand } from './commands/conformance.js';
import { addDemoCommand } from './commands/demo.js';
import { addDigestCommand } from './commands/digest.js';
import { addDocketCommand } from './commands/docket.js';
import { addEvalCommand } from './commands/eval.js';
import { addInboxCommand } from './commands/inbox.js';
import { addInitCommand } from './commands/init.js';
import { addLedgerCommand } from './commands/ledger.js';
import { addMcpCommand } from './commands/mcp.js';
import { addMetricsCommand } from './commands/metrics.js';
import { addPromptCommand } from './commands/prompt.js';
import { addQueryCommand } from './commands/query.js';
import { addReplayCommand } from './commands/replay.js';
import { addSemanticCommand } from './commands/semantic.js';
import { addServeCommand } from './commands/serve.js';
import { addTokenCommand } from './commands/token.js';
import { addVerifyCommand } from './commands/verify.js';

const COMMANDS = [
  addDemoCommand,
  addInitCommand,
  addCheckCommand,
  addQueryCommand,
  addMetricsCommand,
  addAccessCommand,
  addSemanticCommand,
  addPromptCommand,
  addDigestCommand,
  addVerifyCommand,
  addEvalCommand,
  addMcpCommand,
  addServeCommand,
  addInboxCommand,
  addTokenCommand,
  addDocketCommand,
  addLedgerCommand,
  addAuditCommand,
  addReplayCommand,
  addConformanceCommand,
];

/** Each command imports what it needs only when it runs, which keeps start-up short. */
export function createProgram(): Command {
  const program = new Command('countersign')
    .description('The gateway between AI agents and a SQL database.')
    .version(VERSION)
    // Commander puts its suggestion on a line of its own.
    .configureOutput({ outputError: (text, write) => write(text.replace('\n(Did you', ' (Did you')) })
    .exitOverride();
  for (const addCommand of COMMANDS) addCommand(program);
  return program;
}
