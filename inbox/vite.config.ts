import { defineConfig } from 'vite';

export default defineConfig({
  build: {
    outDir: '../dist/inbox',
    emptyOutDir: true,
    // The content policy refuses data: URLs.
    assetsInlineLimit: 0,
    license: { fileName: 'licenses.md' },
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
