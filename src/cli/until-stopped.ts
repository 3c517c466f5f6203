/**
 * Resolves at the first request to stop. A second signal ends the process at once.
 * SIGHUP is one, unless something already listens for it.
 */
export function untilStopped(): Promise<void> {
  const signals = ['SIGINT', 'SIGTERM', ...(process.listenerCount('SIGHUP') > 0 ? [] : ['SIGHUP'])];
  return new Promise((resolve) => {
    const stop = (): void => {
      for (const signal of signals) process.off(signal, stop);
      resolve();
    };
    for (const signal of signals) process.on(signal, stop);
  });
}
