#!/usr/bin/env node
import { CommanderError } from 'commander';
import { messageOf } from '../common/setup-error.js';
import { COULD_NOT_RUN } from './exit-status.js';
import { createProgram } from './program.js';

const FIRST_STEPS = `Countersign stands between an AI agent and your SQL database.

Try first:
  countersign demo                       the whole story, on a small built-in shop
  countersign init --db postgres://…     a starting contract for your own database
  countersign --help                     every command`;

// A closed pipe, as in `countersign docket export | head`, is not a failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? 0 : COULD_NOT_RUN),
);

// A query that opens with a `-- comment` is not a flag.
const args = process.argv.slice(2).map((arg) => (/^--[^=]*\s/.test(arg) ? ` ${arg}` : arg));

try {
  if (args.length > 0) await createProgram().parseAsync(args, { from: 'user' });
  else console.log(FIRST_STEPS);
} catch (error) {
  // Commander has already printed its own errors, and its help.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
  else {
    console.error(process.env.COUNTERSIGN_DEBUG ? error : `countersign: ${messageOf(error)}`);
    process.exitCode = COULD_NOT_RUN;
  }
}
