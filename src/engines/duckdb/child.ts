// The program that holds one DuckDB file. Some of DuckDB's work heeds neither its memory limit nor an interrupt.
import { namedRows } from '../catalog-parts.js';
import { answerCalls } from '../embedded/answer-calls.js';
import { EngineError } from '../engine-error.js';
import { UNCAPPED } from '../limits.js';
import { readCatalog } from './catalog.js';
import { Connection } from './connection.js';
import { duckdbError } from './errors.js';
import { acquireInstance, FileInUseError, type Instance, schemaVersionOf, versionOf } from './instance.js';
import type { Calls } from './messages.js';
import { refuseOwnFiles } from './own-files.js';
import { rowsScanned } from './plan.js';

interface Open {
  readonly connection: Connection;
  readonly instance: Instance;
  readonly hasViewFolders: boolean;
}

const links = new Map<number, Open>();

function open(link: number): Open {
  const found = links.get(link);
  if (!found) throw new EngineError('connection', 'The connection has been closed.');
  return found;
}

async function forQuery(link: number, sql: string): Promise<Open> {
  const found = open(link);
  if (found.hasViewFolders) await refuseOwnFiles(found.connection, sql);
  return found;
}

const calls: Calls = {
  async connect({ link, ...opening }) {
    const lease = await acquireInstance(opening).catch((error: unknown) =>
      error instanceof FileInUseError ? null : Promise.reject(error),
    );
    if (!lease) return false;
    const { instance, release } = lease;
    try {
      const connection = new Connection(await instance.database.connect(), instance.isReadOnly, release);
      links.set(link, { connection, instance, hasViewFolders: opening.viewFolders.length > 0 });
      return true;
    } catch (error) {
      release();
      throw error;
    }
  },
  async disconnect({ link }) {
    await links.get(link)?.connection.close();
    links.delete(link);
  },
  async read({ link, sql, parameters, withSchemaVersion, ...caps }) {
    const { connection, instance } = await forQuery(link, sql);
    const result = await connection.read(sql, caps, parameters);
    return withSchemaVersion ? { ...result, schemaVersion: versionOf(instance) } : result;
  },
  async plan({ link, sql, parameters }) {
    return rowsScanned(JSON.parse(await (await forQuery(link, sql)).connection.explain(sql, parameters)));
  },
  catalog: ({ link }) =>
    readCatalog(async (sql) => namedRows(await open(link).connection.read(sql, UNCAPPED))),
  schemaVersion: ({ path }) => schemaVersionOf(path),
  execute: ({ link, sql, parameters }) => open(link).connection.execute(sql, parameters),
  control: async ({ link, sql }) => void (await open(link).connection.command(sql)),
  async commit({ link }) {
    const { connection, instance } = open(link);
    // COMMIT of an aborted transaction rolls back in silence, whereas a query fails.
    await connection.command('SELECT 1');
    await connection.command('COMMIT');
    if (connection.changedSchema) instance.schemaChanges++;
    connection.changedSchema = false;
  },
};

answerCalls({
  answer: (name, request) => calls[name as keyof Calls](request as never),
  errorOf: (error) => duckdbError(error, 'run'),
});
