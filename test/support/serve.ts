import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

// Benchmarks use this file too, so it imports nothing of the test runner's.
const program = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Starts the built `serve` on a free port of loopback, and waits until it listens. */
export async function startServe(args: string[], nodeArgs: string[] = []) {
  const child = spawn(process.execPath, [...nodeArgs, program, 'serve', '--port', '0', ...args]);
  const closed = once(child, 'close');
  const chunks: Buffer[] = [];
  child.stderr.on('data', (chunk) => chunks.push(chunk));
  const log = () => Buffer.concat(chunks).toString();
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), closed]);
  const origin = /http:\S+/.exec(String(line))?.[0];
  if (!origin) throw new Error(`serve did not start: ${log()}`);
  return {
    origin,
    pid: child.pid,
    /** Standard error so far. */
    log,
    /** Gives the exit status. */
    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      await closed;
      return child.exitCode;
    },
  };
}
