import type {
  AuditLog,
  AuditPage,
  AuditQuery,
  AuditRecord,
  CallEvent,
  ErasedRecord,
  RecordFilter,
  Verification,
} from '../../audit/audit-log.js';
import { Batcher } from '../../audit/batcher.js';
import { matcherOf } from '../../audit/record-filter.js';
import { recordsLost } from '../../audit/records-lost.js';
import { verifyChain } from '../../audit/verify-chain.js';
import type { Clock } from '../../common/clock.js';
import type { Database } from '../sql/database.js';
import { StorageError } from '../storage-error.js';
import { type Draft, draftOf, seal } from './append.js';
import { listRecords } from './list-records.js';
import { eraseTenant } from './removal.js';
import { StoredChain } from './stored-chain.js';
import { spanOf } from './time-index.js';
import { trim } from './trim.js';

const LARGEST_PAGE = 1000;
const WITHHOLDING = 'The audit log cannot be written, so rows are withheld until it can.';

export class SqlAuditLog implements AuditLog {
  readonly #chain: StoredChain;
  readonly #batcher: Batcher<Draft>;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    onError: (error: unknown) => void,
  ) {
    this.#chain = new StoredChain(database);
    this.#batcher = new Batcher(
      async (calls) => {
        if (await database.transaction(() => seal(database, calls))) this.#batcher.schedule(0);
      },
      (error) => onError(this.#failure(error, WITHHOLDING)),
    );
  }

  get unstored(): number {
    return this.#batcher.size;
  }

  /** The last attempt to store records failed. */
  get isFailing(): boolean {
    return this.#batcher.isFailing;
  }

  record(event: CallEvent): Promise<void> {
    return this.#batcher.add(draftOf({ ...event, at: this.clock.now().toISOString(), entryId: null }));
  }

  /** Says that an event has been queued. */
  sealSoon(): void {
    this.#batcher.schedule();
  }

  async flush(): Promise<void> {
    if (this.unstored > 0) await this.#batcher.flush();
    // Looking first keeps `verify` and `export` usable by a role that may only read.
    const [queued] = await this.database.all('SELECT 1 FROM countersign.audit_queue LIMIT 1');
    if (queued) while (await this.database.transaction(() => seal(this.database, [])));
  }

  async list(query: AuditQuery): Promise<AuditPage> {
    const { limit, before } = query;
    if (!Number.isInteger(limit) || limit < 1 || limit > LARGEST_PAGE) {
      throw new RangeError(`A page of the audit log holds from 1 to ${LARGEST_PAGE} records.`);
    }
    if (before !== undefined && !Number.isSafeInteger(before)) {
      throw new RangeError("The audit log's cursor must be the `next` of an earlier page.");
    }
    await this.flush();
    return listRecords(this.database, query);
  }

  async *export(tenant?: string, filter: RecordFilter = {}): AsyncIterable<AuditRecord | ErasedRecord> {
    await this.flush();
    const { start, lastStored } = await this.#chain.ends();
    const span =
      filter.from || filter.until ? await spanOf(this.database, filter) : { first: 1, last: lastStored };
    if (!span) return;
    const links = this.#chain.links(Math.max(start.seq, span.first - 1), span.last);
    const matches = matcherOf(tenant, filter);
    for await (const { seq, hash, digest, event, erasedBy } of links) {
      if (!matches(event)) continue;
      if (event) yield { seq, ...event, hash };
      else if (erasedBy !== null) yield { seq, erasedBy, digest, hash };
      else throw new Error(`Record ${seq} of the audit log cannot be read. Run "countersign audit verify".`);
    }
  }

  async verify(options: { readonly head?: string | undefined } = {}): Promise<Verification> {
    // A damaged chain may take no more records, and is exactly what this must be able to report.
    const failure = await this.flush().then(
      () => null,
      (error: unknown) => ({ error }),
    );
    const verification = await verifyChain(this.#chain, options.head?.toLowerCase());
    if (failure && verification.ok) throw failure.error;
    return verification;
  }

  async trim(olderThan: Date, signal?: AbortSignal): Promise<number> {
    await this.flush();
    return trim(this.database, olderThan, this.clock.now(), signal);
  }

  async eraseTenant(tenant: string): Promise<void> {
    await this.flush();
    await eraseTenant(this.database, tenant, this.clock.now());
  }

  close(): Promise<void> {
    return this.#batcher.close().catch((error: unknown) => {
      throw this.#failure(error, recordsLost(this.unstored));
    });
  }

  #failure(error: unknown, consequence: string): StorageError {
    return new StorageError(
      this.database.label,
      error instanceof StorageError ? error.cause : error,
      consequence,
    );
  }
}
