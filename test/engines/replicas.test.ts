import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/engines/open-database.js';
import { findProgram, startMariadb, startPostgres } from '../support/local-servers.js';
import { describeWith } from '../support/needs.js';
import { freshPostgres } from '../support/servers.js';
import { arrange } from './subjects.js';

describeWith(
  [{ present: findProgram('initdb') !== undefined, remedy: 'install PostgreSQL' }],
  'a PostgreSQL standby',
  () => {
    it('is read, but is refused for writes', async () => {
      const server = await startPostgres();
      onTestFinished(server.stop);
      writeFileSync(join(server.socket, 'data', 'standby.signal'), '');
      await server.restart();
      await expect(openDatabase({ url: server.url, writable: true })).rejects.toThrow(/replica.*--write-db/);
      const primary = await freshPostgres();
      await (await openDatabase({ url: server.url, writable: true, writeUrl: primary })).close();
    });
  },
);

describeWith(
  [{ present: findProgram('mariadbd') !== undefined, remedy: 'install MariaDB' }],
  'a read-only MariaDB',
  () => {
    it('is read, but is refused for writes', async () => {
      const server = await startMariadb();
      onTestFinished(server.stop);
      await arrange(server.url, 'SET GLOBAL read_only = 1');
      await expect(openDatabase({ url: server.url, writable: true })).rejects.toThrow(/replica.*--write-db/);
      await (await openDatabase({ url: server.url })).close();
    });
  },
);
