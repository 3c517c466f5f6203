import { EngineError } from '../engine-error.js';
import type { Answer, PostgresLink, Statement } from './link.js';

// Printing a view locks it and its tables. A batch lets go of its locks, since a server has room for few.
const BATCH = 100;

// For a lock that is taken just after we have looked.
const LOCK_WAIT: Statement = { text: `SET LOCAL lock_timeout = '100ms'` };

const UNLOCKED = `
  WITH locked AS (
    SELECT relation FROM pg_catalog.pg_locks WHERE mode = 'AccessExclusiveLock'
      AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = pg_catalog.current_database()))
  SELECT pg_catalog.unnest($1::oid[]) AS id
  EXCEPT SELECT relation FROM locked
  EXCEPT SELECT r.ev_class FROM locked
    JOIN pg_catalog.pg_depend d ON d.refclassid = 'pg_catalog.pg_class'::regclass AND d.refobjid = locked.relation
    JOIN pg_catalog.pg_rewrite r ON d.classid = 'pg_catalog.pg_rewrite'::regclass AND r.oid = d.objid`;

const DEFINITIONS = `SELECT id, pg_catalog.pg_get_viewdef(id) FROM (${UNLOCKED}) unlocked`;

const over = (text: string, ids: readonly string[]): Statement => ({ text, values: [`{${ids.join()}}`] });

/** Reads views' queries without waiting for locks. A view that is passed over is read once it is free. */
export class ViewDefinitions {
  private passedOver: readonly string[] = [];
  private releases = 0;

  get areComplete(): boolean {
    return this.passedOver.length === 0;
  }

  /** The query of each view, by its OID. `link` is in a transaction. */
  async read(link: PostgresLink, ids: readonly string[]): Promise<Map<string, string>> {
    const definitions = new Map<string, string>();
    if (ids.length > 0) await link.sendAll([LOCK_WAIT, { text: 'SAVEPOINT views' }], 0);
    for (let start = 0; start < ids.length; start += BATCH) {
      const answer = await link
        .send([over(DEFINITIONS, ids.slice(start, start + BATCH))])
        .catch(unlessLocked);
      await link.send([{ text: 'ROLLBACK TO views' }]);
      for (const [id, sql] of answer?.rows ?? [])
        if (id && sql) definitions.set(id, sql.trim().replace(/;$/, ''));
    }
    this.passedOver = ids.filter((id) => !definitions.has(id));
    return definitions;
  }

  /** The end of a lock changes nothing in the system catalogs, so it has to be looked for. */
  async checkLocks(run: (statement: Statement) => Promise<Answer>): Promise<void> {
    if (this.areComplete) return;
    const free = new Set((await run(over(UNLOCKED, this.passedOver))).rows.flat());
    if (free.size > 0) this.releases++;
    this.passedOver = this.passedOver.filter((id) => !free.has(id));
  }

  /** The schema's version, made to differ each time that a view has come free. */
  stamped(version: string): string {
    return `${version} ${this.releases}`;
  }
}

// A table that is dropped while its view is printed gives an internal error.
function unlessLocked(error: unknown): undefined {
  if (error instanceof EngineError && ['conflict', 'resources', 'runtime'].includes(error.fault)) return;
  throw error;
}
