import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Place {
  readonly path: string;
  readonly scratch: string | null;
  remove(): Promise<void>;
}

/** Memory would die with a killed process, so `:memory:` is a private file that we remove. */
export function placeOf(path: string | null, engine: string): Place {
  if (path !== null) return { path, scratch: null, remove: async () => {} };
  const scratch = mkdtempSync(join(tmpdir(), `countersign-${engine}-`));
  // DuckDB names a database after its file.
  return {
    path: join(scratch, 'memory.db'),
    scratch,
    remove: () => rm(scratch, { recursive: true, force: true }),
  };
}
