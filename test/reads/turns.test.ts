import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { Turns } from '../../src/reads/turns.js';
import { ANONYMOUS } from '../support/caller.js';

it('keeps a slow caller to half the connections, even after a query of its own fails at once', async () => {
  const turns = new Turns(9);
  const stop = new AbortController();
  const take = (work: () => Promise<unknown>) => turns.take(ANONYMOUS, 60_000, stop.signal, work);
  await take(() => sleep(600));
  await expect(take(() => Promise.reject(new Error('It is restarting.')))).rejects.toThrow('restarting');
  let running = 0;
  const flood = Array.from({ length: 9 }, () =>
    take(() => sleep(60_000, running++, { signal: stop.signal })),
  );
  expect(running).toBe(5);
  stop.abort();
  await Promise.allSettled(flood);
});

it('has a connection for another caller when two that it does not know flood it at once', async () => {
  const turns = new Turns(9);
  const stop = new AbortController();
  const take = (principal: string, work: () => Promise<unknown>) =>
    turns.take({ ...ANONYMOUS, principal }, 1000, stop.signal, work);
  const endless = () => sleep(60_000, null, { signal: stop.signal });
  const floods = ['a', 'b'].flatMap((who) => Array.from({ length: 20 }, () => take(who, endless)));
  const ended = Promise.allSettled(floods);
  expect(await take('c', async () => 'rows').finally(() => stop.abort())).toBe('rows');
  await ended;
});
