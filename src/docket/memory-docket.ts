import { entryAt } from '../protocol/entry.js';
import type { AnnexPart, Batch, Claims, Docket, FileOutcome, Filter, Slice, WideScope } from './docket.js';
import { type DocketRow, type NewRow, type Tombstone, tombstoneOf } from './row.js';
import { applyChange, type Change, checkNewRow } from './row-rules.js';

interface Slot {
  row: DocketRow;
  warned: boolean;
  removed: boolean;
  readonly annexes: Partial<Record<AnnexPart, string | undefined>>;
}

class Tenant {
  readonly slots = new Map<string, Slot>();
  readonly tombstones = new Map<string, Tombstone>();
  readonly onceKeys = new Set<string>();
  readonly counters = new Map<string, number>();
}

/** A Docket that lasts as long as the process. Rows are copied in and out, as a database's would be. */
export class MemoryDocket implements Docket {
  readonly #tenants = new Map<string, Tenant>();
  /** In filing order, as `#open` is. */
  #slots: Slot[] = [];
  /** The pending and the unexecuted, so that finding work does not slow down as history grows. */
  readonly #open = new Set<Slot>();
  #lastSequence = 0;

  async file(row: NewRow, claims: Claims, annex?: string): Promise<FileOutcome> {
    checkNewRow(row);
    const { tenantId, entryId } = row.entry;
    const existing = this.#find(tenantId, entryId);
    if (existing) return { kind: 'exists', row: existing };
    const tenant = this.#tenants.get(tenantId) ?? new Tenant();
    const claim = this.#failedClaim(tenant, row, claims);
    if (claim) return { kind: 'claim-failed', claim };

    const filed = { ...row, sequence: ++this.#lastSequence, revision: 0 };
    const slot = { row: filed, warned: false, removed: false, annexes: { filing: annex } };
    this.#tenants.set(tenantId, tenant);
    this.#store(slot, filed);
    this.#slots.push(slot);
    tenant.slots.set(entryId, slot);
    for (const { key, by = 1 } of claims.counters ?? [])
      tenant.counters.set(key, (tenant.counters.get(key) ?? 0) + by);
    return { kind: 'filed', row: filed };
  }

  async get(tenantId: string, entryId: string): Promise<DocketRow | Tombstone | null> {
    return this.#find(tenantId, entryId);
  }

  async update(row: DocketRow, change: Change): Promise<DocketRow | null> {
    const slot = this.#tenants.get(row.entry.tenantId)?.slots.get(row.entry.entryId);
    if (slot?.row.revision !== row.revision) return null;
    this.#store(slot, applyChange(slot.row, change));
    if (change.kind === 'execute') slot.annexes.result = change.annex;
    return copyOf(slot);
  }

  async annex(tenantId: string, entryId: string, part: AnnexPart): Promise<string | null> {
    return this.#tenants.get(tenantId)?.slots.get(entryId)?.annexes[part] ?? null;
  }

  async list(filter: Filter, { limit, newestFirst, after }: Slice, now: Date): Promise<readonly DocketRow[]> {
    const slots = this.#candidates(filter);
    const start = newestFirst
      ? countUpTo(slots, (after ?? Number.POSITIVE_INFINITY) - 1) - 1
      : countUpTo(slots, after ?? 0);
    const rows: DocketRow[] = [];
    for (let index = start; rows.length < limit; index += newestFirst ? -1 : 1) {
      const slot = slots[index];
      if (!slot) break;
      if (matches(slot.row, filter, now)) rows.push(copyOf(slot));
    }
    return rows;
  }

  async count(filter: Filter, now: Date): Promise<number> {
    return this.#matching(filter, now).length;
  }

  async countPendingByTenant(now: Date): Promise<ReadonlyMap<string, number>> {
    const counts = new Map<string, number>();
    for (const { row } of this.#matching({ allTenants: true, status: 'pending' }, now))
      counts.set(row.entry.tenantId, (counts.get(row.entry.tenantId) ?? 0) + 1);
    return counts;
  }

  async expireDue(scope: WideScope, limit: number, now: Date): Promise<Batch> {
    const due = [...this.#open].filter(({ row }) => matches(row, { ...scope, status: 'expired' }, now));
    const taken = due.slice(0, limit);
    for (const slot of taken) this.#store(slot, applyChange(slot.row, { kind: 'expire' }));
    return { rows: taken.map(copyOf), more: due.length > limit };
  }

  async takeExpiring(scope: WideScope, limit: number, now: Date, until: Date): Promise<Batch> {
    const near = this.#matching({ ...scope, status: 'pending' }, now).filter(
      ({ row, warned }) => !warned && Date.parse(row.entry.expiresAt) <= until.getTime(),
    );
    const taken = near.slice(0, limit);
    for (const slot of taken) slot.warned = true;
    return { rows: taken.map(copyOf), more: near.length > limit };
  }

  async retire(
    scope: WideScope,
    limit: number,
    olderThan: Date,
  ): Promise<{ removed: number; more: boolean }> {
    const old = this.#matching(scope, olderThan).filter(
      ({ row: { entry } }) =>
        entry.execution !== 'unexecuted' &&
        Date.parse(entry.decidedAt ?? entry.expiresAt) < olderThan.getTime(),
    );
    const taken = old.slice(0, limit);
    for (const { row } of taken)
      this.#tenants.get(row.entry.tenantId)?.tombstones.set(row.entry.entryId, tombstoneOf(row));
    this.#remove(taken);
    return { removed: taken.length, more: old.length > limit };
  }

  async purge(tenantId: string): Promise<number> {
    const slots = [...(this.#tenants.get(tenantId)?.slots.values() ?? [])];
    this.#remove(slots);
    this.#tenants.delete(tenantId);
    return slots.length;
  }

  #find(tenantId: string, entryId: string): DocketRow | Tombstone | null {
    const tenant = this.#tenants.get(tenantId);
    return structuredClone(tenant?.slots.get(entryId)?.row ?? tenant?.tombstones.get(entryId) ?? null);
  }

  #failedClaim(tenant: Tenant, { entry, labels }: NewRow, claims: Claims): keyof Claims | null {
    if (claims.once?.some((key) => tenant.onceKeys.has(key))) return 'once';
    if (claims.counters?.some(({ key, max, by = 1 }) => (tenant.counters.get(key) ?? 0) + by > max))
      return 'counters';
    if (claims.maxPending === undefined) return null;
    const { tenantId, toolName, filedAt } = entry;
    const pending = this.#matching({ tenantId, toolName, status: 'pending' }, new Date(filedAt));
    const own = pending.filter(({ row }) => row.labels.proposer === labels.proposer);
    return own.length >= claims.maxPending ? 'maxPending' : null;
  }

  #store(slot: Slot, row: DocketRow): void {
    const { status, execution, tenantId } = row.entry;
    slot.row = structuredClone(row);
    if (status === 'pending' || execution === 'unexecuted') this.#open.add(slot);
    else this.#open.delete(slot);
    if (status === 'approved') for (const key of row.onceKeys) this.#tenants.get(tenantId)?.onceKeys.add(key);
  }

  #remove(slots: readonly Slot[]): void {
    for (const slot of slots) {
      slot.removed = true;
      this.#open.delete(slot);
      this.#tenants.get(slot.row.entry.tenantId)?.slots.delete(slot.row.entry.entryId);
    }
    this.#slots = this.#slots.filter((slot) => !slot.removed);
  }

  #candidates(filter: Filter): readonly Slot[] {
    return filter.status === 'pending' || filter.unexecuted ? [...this.#open] : this.#slots;
  }

  #matching(filter: Filter, now: Date): Slot[] {
    return this.#candidates(filter).filter(({ row }) => matches(row, filter, now));
  }
}

const copyOf = (slot: Slot): DocketRow => structuredClone(slot.row);

function matches({ entry, labels }: DocketRow, filter: Filter, now: Date): boolean {
  const is = (wanted: string | undefined, actual: string | null): boolean =>
    wanted === undefined || wanted === actual;
  return (
    is(filter.tenantId, entry.tenantId) &&
    is(filter.conversationId, entry.conversationId) &&
    is(filter.toolName, entry.toolName) &&
    is(filter.proposer, labels.proposer) &&
    is(filter.queue, labels.queue) &&
    is(filter.likeness, labels.likeness ?? null) &&
    (!filter.unexecuted || entry.execution === 'unexecuted') &&
    is(filter.status, entryAt(entry, now).status)
  );
}

/** How many of the ordered slots have a sequence of at most `sequence`. */
function countUpTo(slots: readonly Slot[], sequence: number): number {
  let [low, high] = [0, slots.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((slots[middle]?.row.sequence ?? 0) <= sequence) low = middle + 1;
    else high = middle;
  }
  return low;
}
