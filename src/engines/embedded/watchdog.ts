// A thread of an engine's process. It ends that process once the gateway is gone, or the memory cap is passed.
import { rmSync, writeSync } from 'node:fs';
import { workerData } from 'node:worker_threads';
import { GROWTH_PIPE, type Watch } from './messages.js';

const { gateway, scratch, capBytes, startBytes }: Watch & { startBytes: number } = workerData;
const STEP_BYTES = 16 * 2 ** 20;
let reported = 0;

function checkMemory(cap: number): void {
  const grown = process.memoryUsage.rss() - startBytes;
  if (grown <= cap && Math.abs(grown - reported) < STEP_BYTES) return;
  reported = grown;
  try {
    writeSync(GROWTH_PIPE, `${grown}\n`);
  } catch {
    // The gateway is gone, or is not listening. The cap holds without it.
  }
  if (grown > cap) process.kill(process.pid, 'SIGKILL');
}

if (capBytes !== null) setInterval(checkMemory, 25, capBytes);

setInterval(() => {
  if (process.ppid === gateway) return;
  if (scratch) rmSync(scratch, { recursive: true, force: true });
  process.kill(process.pid, 'SIGKILL');
}, 250);
