import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { manifest } from '../support/manifest.js';
import { projectRoot } from '../support/needs.js';

const IMPORT =
  /(?:^|[;}])\s*(?:import|export)\b[\w\s*{},$]*?['"]([\w@.][\w@./:-]*)['"]|\bimport\(['"`]([\w@./:-]+)['"`]\)/gm;

const unpacked = (manifest.files as string[])
  .filter((path) => path.startsWith('!'))
  .map((path) => path.slice(1));
const isPacked = (path: string) => !unpacked.some((folder) => path.startsWith(`${folder}/`));

const imports = readdirSync(join(projectRoot, 'dist'), { recursive: true, encoding: 'utf8' })
  .map((name) => join('dist', name))
  .filter((path) => path.endsWith('.js') && isPacked(path) && !path.startsWith('dist/inbox/'))
  .flatMap((path) =>
    [...readFileSync(join(projectRoot, path), 'utf8').matchAll(IMPORT)].map(([, fixed, dynamic]) => ({
      path,
      specifier: fixed ?? dynamic ?? '',
    })),
  );

it('installs each package that the packed files import, and no other', () => {
  const packages = imports
    .filter(({ specifier }) => !specifier.startsWith('.') && !isBuiltin(specifier))
    .map(({ specifier }) => /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? '')
    .filter((name) => !(name in manifest.peerDependencies));
  expect([...new Set(packages)].sort()).toEqual(Object.keys(manifest.dependencies).sort());
});

it('imports no file that is left out of the package', () => {
  const own = imports.filter(({ specifier }) => specifier.startsWith('.'));
  expect(own.length).toBeGreaterThan(1000);
  expect(own.filter(({ path, specifier }) => !isPacked(join(dirname(path), specifier)))).toEqual([]);
});
