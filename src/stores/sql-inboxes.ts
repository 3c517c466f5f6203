import { randomBytes } from 'node:crypto';
import type { Inbox, Inboxes } from './inboxes.js';
import { type Database, query, type Work } from './sql/database.js';

const MOST_KEPT = 20;
const LATEST_FIRST = 'FROM countersign.inboxes ORDER BY place DESC, origin';
const LIST = `SELECT origin, kind, secret ${LATEST_FIRST}`;

export class SqlInboxes implements Inboxes {
  constructor(private readonly database: Database) {}

  announce(origin: string, kind: Inbox['kind']): Promise<Inbox> {
    return this.database.transaction(() => announce(origin, kind));
  }

  nominate(origin: string): Promise<Inbox> {
    const { dialect } = this.database;
    return this.database.transaction(function* () {
      if (dialect === 'postgres')
        yield* query("SELECT pg_advisory_xact_lock(hashtextextended('countersign inbox', 0))");
      const standing = (yield* query<Inbox>(LIST)).find(({ kind }) => kind === 'local');
      return standing ?? (yield* announce(origin, 'local'));
    });
  }

  list(): Promise<Inbox[]> {
    return this.database.all<Inbox>(LIST);
  }

  async forget(origin: string): Promise<void> {
    await this.database.all('DELETE FROM countersign.inboxes WHERE origin = $1', origin);
  }
}

function* announce(origin: string, kind: Inbox['kind']): Work<Inbox> {
  const fresh = randomBytes(32).toString('hex');
  const [stored] = yield* query<{ secret: string }>(
    `INSERT INTO countersign.inboxes (origin, kind, secret, place)
     VALUES ($1, $2, $3, (SELECT coalesce(max(place), 0) + 1 FROM countersign.inboxes))
     ON CONFLICT (origin) DO UPDATE SET kind = excluded.kind, place = excluded.place RETURNING secret`,
    origin,
    kind,
    fresh,
  );
  yield* query(
    `DELETE FROM countersign.inboxes WHERE origin NOT IN (SELECT origin ${LATEST_FIRST} LIMIT ${MOST_KEPT})`,
  );
  return { origin, kind, secret: stored?.secret ?? fresh };
}
