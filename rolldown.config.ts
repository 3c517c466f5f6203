// Node spends most of a short command finding and loading modules, so the program's own are bundled. So is each
// package that the main job does not need, which users then need not install.
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig, type Plugin, type RolldownOptions } from 'rolldown';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

// Every command loads js-yaml.
const INSTALLED = Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => name !== 'js-yaml');

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/;

function licenceIn(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return `# ${name} ${version}\n\n${file ? readFileSync(join(folder, file), 'utf8') : `${license}\n`}`;
}

const licences: Plugin = {
  name: 'licences',
  generateBundle(_, bundle) {
    const modules = Object.values(bundle).flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
    const folders = new Set(modules.flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []));
    const source = [...folders].sort().map(licenceIn).join('\n');
    this.emitFile({ type: 'asset', fileName: 'licenses.md', source });
  },
};

// npm sets the bit only when it links the program, and a later build would lose it.
const executable: Plugin = { name: 'executable', writeBundle: () => chmodSync('dist/cli/main.js', 0o755) };

const shared: RolldownOptions = {
  platform: 'node',
  external: (id) => INSTALLED.some((name) => id === name || id.startsWith(`${name}/`)),
  checks: { ineffectiveDynamicImport: false },
  plugins: [licences],
};

const minify = { mangle: false, compress: false };

export default defineConfig([
  {
    ...shared,
    input: 'src/cli/main.ts',
    plugins: [licences, executable],
    output: {
      dir: 'dist/cli',
      cleanDir: true,
      minify,
      // All that `check` needs is in one file.
      codeSplitting: {
        groups: [{ name: 'core', test: /src[\\/]cli[\\/](program|check[\\/]run-check)\.ts$/ }],
      },
    },
  },
  // It takes the place of the compiler's file, whose imports users do not have.
  {
    ...shared,
    input: 'src/testing/conformance/schema-validator.ts',
    output: { dir: 'dist/testing/conformance', minify },
  },
]);
