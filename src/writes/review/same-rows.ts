// Which waiting entries are for the same rows. An entry's keys never change, so each entry is read once.
import type { Clock } from '../../common/clock.js';
import { RecentlyUsed } from '../../common/recently-used.js';
import { isTombstone } from '../../docket/row.js';
import type { Gate } from '../../gate/gate.js';
import type { EntryView, Page } from '../../gate/requests.js';
import { fullName } from '../../sql/catalog.js';
import { readAttachment } from '../attachment.js';
import { WriteFailure } from '../outcome.js';
import { correctedSteps, loadSteps } from '../rows/accepted.js';
import { knownCells, type Step } from '../rows/row.js';
import { cellStoredIn } from '../values/column-spec.js';
import { MOST_OTHERS, type OtherEntry, type OthersWaiting } from './now.js';

const PAGE_SIZE = 100;
/** Between two readings of a whole queue, only its newest entries are read. */
const REREAD_MS = 60_000;

interface Footprint extends Omit<OtherEntry, 'rows'> {
  readonly tables: readonly string[];
  /** Those of many rows are read only when an entry for the same table asks. */
  keys: ReadonlySet<string> | null;
}

interface Queue {
  readonly readAt: number;
  readonly entries: Map<string, Footprint>;
}

function keysOf(steps: readonly Step[]): Set<string> {
  const keys = new Set<string>();
  for (const { filed, rows } of steps) {
    const names = filed.keyColumns.map(({ stored }) => stored).sort();
    const place = JSON.stringify([fullName(filed.table), names]);
    for (const row of names.length > 0 ? rows : []) {
      // A new row is known by its key only if the write gives one.
      const cells = filed.operation === 'create' ? knownCells(filed, row) : row.key;
      const values = names.map((name) => cellStoredIn(cells, name)?.value ?? null);
      if (!values.includes(null)) keys.add(place + JSON.stringify(values));
    }
  }
  return keys;
}

function footprintOf({ entry, labels, attachment: stored }: EntryView): Footprint {
  const attachment = readAttachment(stored);
  const steps = attachment ? correctedSteps(entry, attachment, null) : [];
  return {
    entryId: entry.entryId,
    write: entry.toolName,
    proposer: labels.proposer,
    tables: steps.map(({ filed }) => fullName(filed.table)),
    keys: steps.some(({ filed }) => filed.many) ? null : keysOf(steps),
  };
}

function countShared(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  const [fewer, more] = one.size < other.size ? [one, other] : [other, one];
  return [...fewer].filter((key) => more.has(key)).length;
}

export class SameRows {
  readonly #queues = new RecentlyUsed<Queue>({ entries: 64, keyCharacters: 100_000 });

  constructor(
    private readonly gate: Gate,
    private readonly clock: Clock,
  ) {}

  /** Of the entry's own tenant and queue, newest first. */
  async othersFor(view: EntryView): Promise<OthersWaiting> {
    const { entryId, tenantId } = view.entry;
    if (view.labels.queue === null) return { others: [], otherCount: 0 };
    const { entries, justSeen } = await this.#read(tenantId, view.labels.queue);
    const own = entries.get(entryId) ?? footprintOf(view);
    const others: OtherEntry[] = [];
    for (const other of entries.values()) {
      if (other === own || !other.tables.some((table) => own.tables.includes(table))) continue;
      const rows = countShared(await this.#keys(tenantId, own), await this.#keys(tenantId, other));
      if (rows > 0 && (justSeen.has(other.entryId) || (await this.#waiting(tenantId, other))))
        others.push({ entryId: other.entryId, write: other.write, proposer: other.proposer, rows });
    }
    return { others: others.slice(0, MOST_OTHERS), otherCount: others.length };
  }

  async #read(tenantId: string, queue: string): Promise<Queue & { justSeen: ReadonlySet<string> }> {
    const name = JSON.stringify([tenantId, queue]);
    const known = this.#queues.get(name);
    const now = this.clock.now().getTime();
    const recent = known && Math.abs(now - known.readAt) < REREAD_MS ? known : undefined;
    const seen = new Map<string, Footprint>();
    let cursor: string | null = null;
    let hasNews = true;
    do {
      const request = { limit: PAGE_SIZE, newestFirst: true, cursor };
      const page: Page = await this.gate.list({ tenantId, queue, status: 'pending' }, request);
      for (const view of page.items)
        seen.set(view.entry.entryId, known?.entries.get(view.entry.entryId) ?? footprintOf(view));
      hasNews = page.items.some(({ entry }) => !recent?.entries.has(entry.entryId));
      cursor = page.cursor;
    } while (cursor !== null && hasNews);
    const read =
      recent && cursor !== null
        ? { readAt: recent.readAt, entries: new Map([...seen, ...recent.entries]) }
        : { readAt: now, entries: seen };
    this.#queues.set(name, read);
    return { ...read, justSeen: new Set(seen.keys()) };
  }

  async #waiting(tenantId: string, { entryId }: Footprint): Promise<EntryView | null> {
    const found = await this.gate.find(entryId, { tenantId });
    return found && !isTombstone(found) && found.entry.status === 'pending' ? found : null;
  }

  async #keys(tenantId: string, footprint: Footprint): Promise<ReadonlySet<string>> {
    if (footprint.keys) return footprint.keys;
    const view = await this.#waiting(tenantId, footprint);
    const attachment = view && readAttachment(view.attachment);
    const steps = view && attachment ? loadSteps(this.gate, view.entry, attachment) : Promise.resolve([]);
    // One entry's damaged rows must not hide the other entries. It fails by itself if it is approved.
    footprint.keys = keysOf(
      await steps.catch((error: unknown) => (error instanceof WriteFailure ? [] : Promise.reject(error))),
    );
    return footprint.keys;
  }
}
