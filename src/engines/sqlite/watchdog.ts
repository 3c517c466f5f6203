// A thread of the SQLite process, which ends that process once the gateway is gone.
import { rmSync } from 'node:fs';
import { workerData } from 'node:worker_threads';
import type { Opening } from './messages.js';

const { gateway, scratch }: Opening = workerData;

setInterval(() => {
  if (process.ppid === gateway) return;
  if (scratch) rmSync(scratch, { recursive: true, force: true });
  process.kill(process.pid, 'SIGKILL');
}, 250);
