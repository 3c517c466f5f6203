// The inside of an engine's process.
import { rmSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { SetupError } from '../../common/setup-error.js';
import type { EngineError } from '../engine-error.js';
import type { Reply, Request, Watch } from './messages.js';

export interface Answerer {
  answer(name: string, request: unknown): unknown;
  errorOf(error: unknown): EngineError;
  /** The gateway has gone without closing us. */
  onOrphaned?(): void;
}

export function answerCalls({ answer, errorOf, onOrphaned }: Answerer): void {
  const watch: Watch = JSON.parse(process.argv[2] ?? '');
  const send = (reply: Reply): unknown => process.send?.(reply, () => {});
  const fail = (id: number, error: unknown): void => {
    const { fault, message } =
      error instanceof SetupError ? ({ fault: 'setup', message: error.message } as const) : errorOf(error);
    send([id, { fault, message }]);
  };
  process.on('message', ([id, name, request]: Request) => {
    try {
      const value = answer(name, request);
      if (value instanceof Promise)
        value.then((done) => send([id, null, done])).catch((error) => fail(id, error));
      else send([id, null, value]);
    } catch (error) {
      fail(id, error);
    }
  });

  process.on('disconnect', () => {
    onOrphaned?.();
    if (watch.scratch) rmSync(watch.scratch, { recursive: true, force: true });
    // An orderly exit would wait for a running query.
    process.kill(process.pid, 'SIGKILL');
  });

  // These can reach the whole process group, but it is for the gateway to decide what is finished first.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});

  // While a query holds this thread, only another can see that the gateway has been killed.
  const workerData = { ...watch, startBytes: process.memoryUsage.rss() };
  new Worker(new URL('./watchdog.js', import.meta.url), { workerData }).unref();
}
