import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';

/** A new empty folder, removed when the whole run ends. */
export const scratchFolder = () => mkdtempSync(join(inject('scratchRoot'), 'case-'));
