import { defineConfig } from 'vitest/config';

const PACKAGE_TESTS = 'test/package/*.test.ts';

// The package's own tests install from a registry, so they run only with `--mode package`.
export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'package' ? [PACKAGE_TESTS] : ['test/**/*.test.ts'],
    exclude: mode === 'package' ? [] : [PACKAGE_TESTS],
    globalSetup: ['test/support/global-setup.ts'],
    // Many tests start real processes and servers; none of them measures speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
}));
