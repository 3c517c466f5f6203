import type { Clock } from '../../common/clock.js';
import type {
  AnnexPart,
  Batch,
  Claims,
  Docket,
  FileOutcome,
  Filter,
  Retired,
  Scope,
  Slice,
  WideScope,
} from '../../docket/docket.js';
import type { DocketRow, NewRow, Tombstone } from '../../docket/row.js';
import { applyChange, type Change, checkNewRow } from '../../docket/row-rules.js';
import type { Search } from '../../docket/search/search.js';
import type { SqlAuditLog } from '../audit/sql-audit-log.js';
import type { ChangeFeed } from '../change-feed.js';
import { purgeConversations, retireConversations } from '../conversations/removal.js';
import { findEntries, needsWords } from '../search/find-entries.js';
import { Indexer } from '../search/indexer.js';
import type { Database } from '../sql/database.js';
import { keyOf, textOfKey } from '../sql/key-of.js';
import { type Annex, annexOf, readAnnex, storeAnnex } from './annexes.js';
import { failedClaim, keysClaimedBy, keysHeldBy, lockClaims, recordClaims } from './claims.js';
import { eventsOfChange, eventsOfFiling } from './entry-events.js';
import { type EntryWrite, insertionOf, perform, replacementOf } from './entry-writes.js';
import { expireDue, inSlices, purgeTenant, retire, takeExpiring } from './maintenance.js';
import { countQuery, listQuery, type Selection } from './selection.js';
import { ROW_COLUMNS, rowOf, rowOrTombstoneOf, type StoredRow } from './stored-row.js';

const READ_ENTRY = `SELECT ${ROW_COLUMNS}, state FROM countersign.entries WHERE tenant = $1 AND entry_id = $2`;

export class SqlDocket implements Docket {
  readonly #indexer: Indexer;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly audit: SqlAuditLog,
    private readonly feed: ChangeFeed,
  ) {
    this.#indexer = new Indexer(database, this);
  }

  async file(row: NewRow, claims: Claims, annex?: string): Promise<FileOutcome> {
    checkNewRow(row);
    const write = insertionOf(row, claims.maxPending, eventsOfFiling(row));
    const outcome = await this.#write(write, row, claims, annexOf('filing', annex));
    if (typeof outcome === 'number')
      return { kind: 'filed', row: { ...row, sequence: outcome, revision: 0 } };
    // A replay is a replay, whatever has become of its claims.
    const existing = await this.get(row.entry.tenantId, row.entry.entryId);
    if (existing) return { kind: 'exists', row: existing };
    const claim = outcome ?? (claims.maxPending === undefined ? null : 'maxPending');
    // With no failed claim, the entry that was in the way has just been purged.
    return claim === null ? this.file(row, claims, annex) : { kind: 'claim-failed', claim };
  }

  async get(tenantId: string, entryId: string): Promise<DocketRow | Tombstone | null> {
    const stored = await this.database.grouped<StoredRow & { state: string }>({
      text: READ_ENTRY,
      values: [keyOf(tenantId), keyOf(entryId)],
    });
    return stored ? rowOrTombstoneOf(stored) : null;
  }

  async update(row: DocketRow, change: Change): Promise<DocketRow | null> {
    const next = applyChange(row, change);
    const write = replacementOf(next, eventsOfChange(next, change, this.clock.now()));
    const annex = annexOf('result', change.kind === 'execute' ? change.annex : undefined);
    return (await this.#write(write, next, {}, annex)) === null ? null : next;
  }

  annex(tenantId: string, entryId: string, part: AnnexPart): Promise<string | null> {
    return readAnnex(this.database, tenantId, entryId, part);
  }

  async list(filter: Selection, slice: Slice, now: Date): Promise<readonly DocketRow[]> {
    const { text, values } = listQuery(this.database.dialect, filter, slice, now);
    return (await this.database.all<StoredRow>(text, ...values)).map(rowOf);
  }

  async search(
    filter: Filter & Scope,
    search: Search,
    slice: Slice,
    now: Date,
  ): Promise<readonly DocketRow[]> {
    const selection = { ...filter, outcome: search.outcome };
    if (!needsWords(search)) return this.list(selection, slice, now);
    // The seal is what queues an entry for the index.
    await this.audit.flush();
    await this.index();
    return findEntries(this.database, selection, search, slice, now);
  }

  index(signal?: AbortSignal): Promise<void> {
    return this.#indexer.catchUp(signal);
  }

  async count(filter: Filter, now: Date): Promise<number> {
    const { text, values } = countQuery(filter, now);
    const [row] = await this.database.all<{ count: number }>(text, ...values);
    return row?.count ?? 0;
  }

  async countPendingByTenant(now: Date): Promise<ReadonlyMap<string, number>> {
    const rows = await this.database.all<{ tenant: string; count: number }>(
      `SELECT tenant, count(*) AS count FROM countersign.entries
       WHERE state = 'pending' AND ends_at + 0 > $1 GROUP BY tenant`,
      now.getTime(),
    );
    return new Map(rows.map(({ tenant, count }) => [textOfKey(tenant), count]));
  }

  expireDue(scope: WideScope, limit: number, now: Date): Promise<Batch> {
    return inSlices(limit, async (left) => {
      const slice = await this.database.transaction(() => expireDue(this.database, scope, left, now));
      this.#committed(slice.events);
      return slice;
    });
  }

  takeExpiring(scope: WideScope, limit: number, now: Date, until: Date): Promise<Batch> {
    return inSlices(limit, (left) =>
      this.database.transaction(() => takeExpiring(this.database, scope, left, now, until)),
    );
  }

  /** Idle conversations go too, so that every way of applying retention covers them. */
  async retire(scope: WideScope, limit: number, olderThan: Date): Promise<Retired> {
    const { database, clock } = this;
    const entries = await this.#retireEntries(scope, limit, olderThan);
    const idle = await database.transaction(() =>
      retireConversations(database, scope, olderThan, clock.now()),
    );
    if (idle.removed > 0) this.audit.sealSoon();
    return idle.removed === 0
      ? entries
      : { ...entries, more: entries.more || idle.more, conversations: idle.removed };
  }

  async #retireEntries(
    scope: WideScope,
    limit: number,
    olderThan: Date,
  ): Promise<{ removed: number; more: boolean }> {
    let [removed, more] = [0, true];
    while (more && removed < limit) {
      const slice = await this.database.transaction(() =>
        retire(this.database, scope, limit - removed, olderThan, this.clock.now()),
      );
      if (slice.removed > 0) this.audit.sealSoon();
      [removed, more] = [removed + slice.removed, slice.more];
    }
    return { removed, more };
  }

  /** Its conversations, tokens, sign-ins and notices go too, and its audit records are emptied. */
  async purge(tenantId: string): Promise<number> {
    await purgeConversations(this.database, tenantId, this.clock.now());
    const removed = await purgeTenant(this.database, tenantId, this.clock.now());
    await this.audit.eraseTenant(tenantId);
    for (const table of ['outbox', 'words_queue'])
      await this.database.all(`DELETE FROM countersign.${table} WHERE tenant = $1`, keyOf(tenantId));
    // Old copies of the deleted pages lie in the write-ahead log.
    if (this.database.dialect === 'sqlite') await this.database.all('PRAGMA wal_checkpoint(TRUNCATE)');
    return removed;
  }

  /** The row's sequence; or the claim that failed; or null if the write's own guard stopped it. */
  async #write(
    write: EntryWrite,
    row: NewRow,
    claims: Claims,
    annex: Annex | null,
  ): Promise<number | keyof Claims | null> {
    const { database } = this;
    const isPostgres = database.dialect === 'postgres';
    let outcome: number | keyof Claims | null;
    if (isPostgres && !annex && keysClaimedBy(claims).length === 0 && keysHeldBy(row).length === 0) {
      outcome = (await database.grouped<{ seq: number | null }>(write.postgres))?.seq ?? null;
    } else {
      outcome = await database.transaction(function* () {
        if (isPostgres) yield* lockClaims(row, claims);
        const result = (yield* failedClaim(row, claims)) ?? (yield* perform(database, write));
        if (typeof result !== 'number') return result;
        yield* recordClaims(row, claims.counters);
        if (annex) yield* storeAnnex(result, annex);
        return result;
      });
    }
    if (typeof outcome === 'number') this.#committed(write.events, row);
    return outcome;
  }

  #committed(events: readonly string[], row?: NewRow): void {
    if (events.length > 0) this.audit.sealSoon();
    for (const content of events) this.feed.announce(content, row);
  }
}
