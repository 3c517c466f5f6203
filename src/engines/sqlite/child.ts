// The program that holds one SQLite connection. The driver cannot interrupt a query, so a query is
// stopped by killing this process.
import { rmSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { sqliteError } from './errors.js';
import type { Opening, Request } from './messages.js';
import { Session } from './session.js';

const opening: Opening = JSON.parse(process.argv[2] ?? '');
let session: Session | undefined;

function answer([name, request]: Request): unknown {
  session ??= new Session(opening);
  return session[name](request as never);
}

process.on('message', (request: Request) => {
  let reply: unknown;
  try {
    reply = { value: answer(request) };
  } catch (error) {
    const { fault, message } = sqliteError(error, 'run');
    reply = { fault, message };
  }
  process.send?.(reply, () => {});
});

// The gateway has gone without closing us.
process.on('disconnect', () => {
  session?.close();
  if (opening.scratch) rmSync(opening.scratch, { recursive: true, force: true });
  process.exit();
});

// Ctrl-C reaches the whole process group, but it is for the gateway to decide what is finished first.
process.on('SIGINT', () => {});

// While a query holds this thread, only another can see that the gateway has been killed.
new Worker(new URL('./watchdog.js', import.meta.url), { workerData: opening }).unref();
