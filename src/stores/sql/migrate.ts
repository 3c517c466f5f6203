import { VERSION } from '../../common/package.js';
import { SetupError } from '../../common/setup-error.js';
import { type Database, query, type Work } from './database.js';
import { MIGRATIONS, type Migration } from './migrations.js';

/** Our own key among the database's advisory locks. */
const MIGRATION_LOCK = 0x4353_4e44;

const HAS_MIGRATIONS = {
  sqlite: "SELECT 1 FROM sqlite_schema WHERE name = 'migrations'",
  postgres:
    "SELECT 1 FROM pg_catalog.pg_tables WHERE schemaname = 'countersign' AND tablename = 'migrations'",
};
const LAST_MIGRATION = 'SELECT format, applied_by FROM countersign.migrations ORDER BY format DESC LIMIT 1';

interface Applied {
  readonly format: number;
  readonly applied_by: string;
}

export const noDocketAt = (label: string): SetupError =>
  new SetupError(
    `There is no Docket at ${label}, and this command never creates one. Start the gateway first, or pass the --docket that it uses.`,
  );

/** Brings the database to this release's format. One that is there already is only read. */
export async function migrate(
  database: Database,
  create: boolean,
  migrations: readonly Migration[] = MIGRATIONS,
): Promise<void> {
  const formatOf = ([last]: Applied[]): number => {
    if (last && last.format > migrations.length) {
      throw new SetupError(
        `The Docket at ${database.label} has format ${last.format}, written by Countersign ${last.applied_by}; this is ${VERSION}, which reads up to format ${migrations.length}. Upgrade Countersign.`,
      );
    }
    return last?.format ?? 0;
  };
  const { dialect } = database;
  const exists = (await database.all(HAS_MIGRATIONS[dialect])).length > 0;
  if (!exists && !create) throw noDocketAt(database.label);
  if (exists && formatOf(await database.all<Applied>(LAST_MIGRATION)) === migrations.length) return;

  await database.transaction(function* () {
    if (dialect === 'postgres') yield* lockAndMakeSchema();
    // Another process may have migrated while this one waited for the lock.
    const begun = (yield* query(HAS_MIGRATIONS[dialect])).length > 0;
    const found = begun ? formatOf(yield* query<Applied>(LAST_MIGRATION)) : 0;
    for (const [index, migration] of migrations.entries()) {
      if (index < found) continue;
      yield { script: migration(dialect), isLong: true };
      yield* query('INSERT INTO countersign.migrations VALUES ($1, $2)', index + 1, VERSION);
    }
  });
}

function* lockAndMakeSchema(): Work<void> {
  // An index of a long log takes minutes, and under any limit that Docket would never open.
  yield { script: 'SET LOCAL statement_timeout = 0' };
  yield { script: `SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`, isLong: true };
  const [server] = yield* query<{ server_encoding: string }>('SHOW server_encoding');
  if (!['UTF8', 'SQL_ASCII'].includes(server?.server_encoding ?? '')) {
    throw new SetupError(`The Docket needs a UTF8 database, and this one is ${server?.server_encoding}.`);
  }
  // IF NOT EXISTS would need the right to create schemas even where a DBA has made this one.
  const schemas = yield* query("SELECT 1 FROM pg_catalog.pg_namespace WHERE nspname = 'countersign'");
  if (schemas.length === 0) yield { script: 'CREATE SCHEMA countersign' };
}
