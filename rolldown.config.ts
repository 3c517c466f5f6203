import { defineConfig } from 'rolldown';

// Node spends most of a short command finding and loading modules, so the program's own are bundled.
export default defineConfig({
  input: 'src/cli/main.ts',
  platform: 'node',
  external: /^[^./]/,
  logLevel: 'silent',
  output: { dir: 'dist/cli', cleanDir: true, minify: { mangle: false, compress: false } },
});
