import { createHash } from 'node:crypto';
import type { Engine } from './engine.js';

/** For a database with no cheap sign of a change: the whole catalog is read again, and so not for every query. */
export const versionByCatalog = (
  catalog: Engine['catalog'],
): Pick<Engine, 'schemaVersion' | 'schemaKeptMs'> => ({
  schemaKeptMs: 30_000,
  schemaVersion: async (schemas) =>
    createHash('sha256')
      .update(JSON.stringify(await catalog(schemas)))
      .digest('hex'),
});
