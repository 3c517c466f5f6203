import { SCHEMA_VERSION } from './catalog-queries.js';
import type { Answer, PostgresLink, Statement } from './link.js';
import { RELATIONS, tripwireOver } from './tripwire.js';

/** The tripwire misses a few changes that decide no access, such as a comment's, so it is trusted only so long. */
const TRUSTED_MS = 60_000;

const SNAPSHOT: Statement = { text: 'SELECT pg_catalog.txid_current_snapshot()::text', keepPlan: true };

interface Known {
  /** It stays the same until something is committed, anywhere on the server. */
  readonly snapshot: string;
  readonly version: string;
  readonly checkedAt: number;
}

/** What one connection's tripwire last gave, and since when. */
interface Reading {
  readonly wire: readonly Statement[];
  readonly answer: string;
  readonly since: number;
}

interface Rider {
  readonly statements: readonly Statement[];
  readonly answers: readonly Answer[];
}

/** The schema's version, and the cheapest way to know that it still holds. */
export class SchemaVersions {
  private known: Known = { snapshot: '', version: '', checkedAt: Number.NEGATIVE_INFINITY };
  private isBusy = false;
  private wire: Reading['wire'] | undefined;
  private readonly readings = new WeakMap<PostgresLink, Reading>();

  /** Sums over the system catalogs, unless nothing has been committed. */
  async check(run: (statement: Statement) => Promise<Answer>): Promise<string> {
    const [last, checkedAt] = [this.known, performance.now()];
    const { rows } = await run({ text: SCHEMA_VERSION, values: [last.snapshot], keepPlan: true });
    const known = { snapshot: rows[0]?.[0] ?? '', version: rows[0]?.[1] ?? last.version, checkedAt };
    if (checkedAt > this.known.checkedAt) this.known = known;
    return known.version;
  }

  /** `link` is reading the catalog. */
  async noteRelations(link: PostgresLink): Promise<void> {
    if (!link.pinned) return;
    const wire = tripwireOver((await link.send([{ text: RELATIONS }])).rows.flat());
    if (wire[0].text !== this.wire?.[0]?.text) this.wire = wire;
  }

  /**
   * What to send after a read, in its round trip. It cannot go first, since a read that waits for a migration's
   * lock runs on the schema that follows. While others keep committing, every read needs the tripwire.
   */
  riderFor(link: PostgresLink): readonly Statement[] {
    const { wire, isBusy } = this;
    return isBusy && wire && this.readings.get(link)?.wire === wire ? [SNAPSHOT, ...wire] : [SNAPSHOT];
  }

  /** The version for a read that `link` has just run, or null if that takes a `check`. */
  async after(link: PostgresLink, rider: Rider): Promise<string | null> {
    const { known, wire } = this;
    const [snapshot, ...tripped] = rider.answers;
    this.isBusy = snapshot?.rows[0]?.[0] !== known.snapshot;
    if (!this.isBusy) return known.version;
    if (!wire || !link.pinned) return null;
    const last = this.readings.get(link);
    if (last?.wire[0] && last.wire !== wire) link.forget(last.wire[0]);
    const answers = rider.statements[1] === wire[0] ? tripped : await link.sendAll(wire, 0);
    const answer = String(answers.map(({ rows }) => rows));
    const now = performance.now();
    if (last?.wire !== wire || last.answer !== answer) {
      this.readings.set(link, { wire, answer, since: now });
      return null;
    }
    // Nothing has changed from before that check until this read had ended.
    return last.since < known.checkedAt && now - known.checkedAt < TRUSTED_MS ? known.version : null;
  }
}
