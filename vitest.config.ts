import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** They run only with `--mode NAME`: the package's tests install from a registry, and Trino's need a cluster. */
const APART = ['package', 'trino'];

export default defineConfig(({ mode }) => ({
  test: {
    include: [APART.includes(mode) ? `test/${mode}/*.test.ts` : 'test/**/*.test.ts'],
    exclude: APART.filter((each) => each !== mode).map((each) => `test/${each}/**`),
    globalSetup: ['test/support/global-setup.ts'],
    // The default leaves a core free, which on two cores runs one file at a time.
    // Trino's files share one server, where a heavy query of one would time out another's.
    maxWorkers: mode === 'trino' ? 1 : Math.max(3, availableParallelism() - 1),
    // Many tests start real processes and servers; none of them measures speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
}));
