import { setImmediate as nextTurn } from 'node:timers/promises';
import type { AuditEvent } from '../../audit/audit-log.js';
import { digestOf, GENESIS } from '../../audit/chain.js';
import type { ChainEnds, ChainSource, Link } from '../../audit/verify-chain.js';
import type { Database } from '../sql/database.js';
import { keyOrNull } from '../sql/key-of.js';
import { type Sized, sliceOf } from '../sql/slices.js';

const PAGE = 500;

export interface AuditRow {
  readonly seq: number;
  readonly hash: string;
  readonly tenant: string | null;
  readonly kind: string | null;
  readonly content: string | null;
  readonly digest: string | null;
  readonly erased_by: number | null;
}

export const AUDIT_COLUMNS = 'seq, hash, tenant, kind, content, digest, erased_by';

/** It matches no hash. */
const DAMAGED = 'damaged';

/** A row whose indexed columns belie its content is damaged too: they decide who is shown it. */
export function linkOf({ seq, hash, tenant, kind, content, digest, erased_by }: AuditRow): Link {
  if (content === null) return { seq, hash, digest: digest ?? DAMAGED, event: null, erasedBy: erased_by };
  const event = parseEvent(content);
  const agrees = event !== null && event.kind === kind && keyOrNull(event.tenant) === tenant;
  return { seq, hash, digest: agrees ? digestOf(content) : DAMAGED, event, erasedBy: null };
}

function parseEvent(content: string): AuditEvent | null {
  try {
    return JSON.parse(content);
  } catch {
    return null;
  }
}

export class StoredChain implements ChainSource {
  constructor(
    private readonly database: Database,
    private readonly signal?: AbortSignal,
  ) {}

  async ends(): Promise<ChainEnds> {
    type Row = { seq: number; hash: string; start_seq: number; start_hash: string };
    const [row] = await this.database.all<(Row | Record<keyof Row, null>) & { stored: number }>(
      `SELECT seq, hash, start_seq, start_hash, stored
       FROM (SELECT coalesce(max(seq), 0) AS stored FROM countersign.audit) AS last
       LEFT JOIN countersign.audit_head ON true`,
    );
    if (!row || row.seq === null) return { start: GENESIS, head: GENESIS, lastStored: row?.stored ?? 0 };
    return {
      start: { seq: row.start_seq, hash: row.start_hash },
      head: { seq: row.seq, hash: row.hash },
      lastStored: row.stored,
    };
  }

  async *links(after: number, through: number): AsyncIterable<Link> {
    for await (const rows of this.#pages(after, through)) yield* rows.map(linkOf);
  }

  async *rows(after: number, through: number): AsyncIterable<AuditRow> {
    for await (const rows of this.#pages(after, through)) yield* rows;
  }

  /** Parts the range into ranges of a few milliseconds' work, and lets the event loop turn between them. */
  async *slices(after: number, through: number): AsyncIterable<readonly [after: number, through: number]> {
    for (let last = after; last < through; await nextTurn()) {
      this.signal?.throwIfAborted();
      const sizes = await this.database.all<Sized & { seq: number }>(
        `SELECT seq, octet_length(content) AS size FROM countersign.audit
         WHERE seq > $1 AND seq <= $2 ORDER BY seq LIMIT ${PAGE}`,
        last,
        through,
      );
      const end = sliceOf(sizes).at(-1)?.seq;
      if (end === undefined) return;
      yield [last, end];
      last = end;
    }
  }

  async *#pages(after: number, through: number): AsyncIterable<AuditRow[]> {
    const text = `SELECT ${AUDIT_COLUMNS} FROM countersign.audit WHERE seq > $1 AND seq <= $2 ORDER BY seq`;
    for await (const range of this.slices(after, through)) yield this.database.all<AuditRow>(text, ...range);
  }
}
