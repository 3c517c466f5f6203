import { randomBytes } from 'node:crypto';
import type { Inbox, Inboxes } from './inboxes.js';
import { type Database, query } from './sql/database.js';

const MOST_KEPT = 20;
const LATEST_FIRST = 'FROM countersign.inboxes ORDER BY place DESC, origin';

export class SqlInboxes implements Inboxes {
  constructor(private readonly database: Database) {}

  announce(origin: string, kind: Inbox['kind']): Promise<Inbox> {
    const fresh = randomBytes(32).toString('hex');
    return this.database.transaction(function* () {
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
    });
  }

  list(): Promise<Inbox[]> {
    return this.database.all<Inbox>(`SELECT origin, kind, secret ${LATEST_FIRST}`);
  }

  async forget(origin: string): Promise<void> {
    await this.database.all('DELETE FROM countersign.inboxes WHERE origin = $1', origin);
  }
}
