import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from './needs.js';

export const manifest = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'));

/** Each import path of the package, with its built file. */
export const entryPoints = Object.entries<string>(manifest.exports)
  .filter(([, file]) => file.endsWith('.js'))
  .map(([path, file]) => ({ specifier: `countersign${path.slice(1)}`, file: join(projectRoot, file) }));
