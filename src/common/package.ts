import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);
const MANIFEST = require.resolve('countersign/package.json');

export const VERSION: string = require(MANIFEST).version;

/** A file of this package, found alike from the source, the built library and the bundled program. */
export const packagePath = (...parts: string[]): string => join(dirname(MANIFEST), ...parts);
