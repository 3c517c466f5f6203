import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const PACKAGE_TESTS = 'test/package/*.test.ts';

// The package's own tests install from a registry, so they run only with `--mode package`.
export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'package' ? [PACKAGE_TESTS] : ['test/**/*.test.ts'],
    exclude: mode === 'package' ? [] : [PACKAGE_TESTS],
    globalSetup: ['test/support/global-setup.ts'],
    // The default leaves a core free, which on two cores runs one file at a time.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    // Many tests start real processes and servers; none of them measures speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
}));
