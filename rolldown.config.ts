// Node spends most of a short command finding and loading modules, so the program's own are bundled.
import { readFileSync } from 'node:fs';
import { defineConfig } from 'rolldown';

/** Every command loads these. */
const BUNDLED = ['commander', 'js-yaml'];

const licenceOf = (name: string): string =>
  `# ${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`;

export default defineConfig({
  input: 'src/cli/main.ts',
  platform: 'node',
  external: (id) => /^[^./]/.test(id) && !/^[a-z]:\\/i.test(id) && !BUNDLED.includes(id),
  checks: { ineffectiveDynamicImport: false },
  plugins: [
    {
      name: 'licences',
      generateBundle() {
        this.emitFile({ type: 'asset', fileName: 'licenses.md', source: BUNDLED.map(licenceOf).join('\n') });
      },
    },
  ],
  output: {
    dir: 'dist/cli',
    cleanDir: true,
    minify: { mangle: false, compress: false },
    // All that `check` needs is in one file.
    codeSplitting: { groups: [{ name: 'core', test: /src[\\/]cli[\\/](program|check[\\/]run-check)\.ts$/ }] },
  },
});
