import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    // Many tests start real processes and servers; none of them measures speed.
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
