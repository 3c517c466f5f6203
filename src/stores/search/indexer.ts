import { setImmediate as nextTurn } from 'node:timers/promises';
import type { AnnexPart, Docket } from '../../docket/docket.js';
import { type DocketRow, isTombstone } from '../../docket/row.js';
import { textsInAnnex, textsOf } from '../../docket/search/texts.js';
import { wordsOf } from '../../docket/search/words.js';
import { isInUndoChain, reversalOf, runsAround } from '../../docket/undo-chain.js';
import { rowOf } from '../docket/stored-row.js';
import { type Database, query } from '../sql/database.js';
import { itemsOf } from '../sql/lists.js';
import { type Sized, sliceOf } from '../sql/slices.js';
import { ANNEX_DONE, marksOf, UNDONE } from './marks.js';
import { postingOf, WordBuffer } from './word-buffer.js';
import { addWords, lockWords } from './word-writes.js';

const ENTRIES_AT_ONCE = 100;
const CHARACTERS_AT_ONCE = 30_000;

const queuedWith = (expression: string, name: string): string => `
  SELECT place, (SELECT ${expression} FROM countersign.entries
    WHERE tenant = queued.tenant AND entry_id = queued.entry_id AND state || '' <> 'retired') AS ${name}
  FROM countersign.words_queue AS queued WHERE place <= $1 ORDER BY place LIMIT ${ENTRIES_AT_ONCE}`;
const SIZES = queuedWith('octet_length(body)', 'size');
const QUEUED = queuedWith("seq || ' ' || body", 'stored');

function rowIn(stored: string): DocketRow {
  const gap = stored.indexOf(' ');
  return rowOf({ seq: Number(stored.slice(0, gap)), revision: 0, body: stored.slice(gap) });
}

/** Texts that repeat give no new words, and so would never fill the buffer and let the event loop turn. */
function* inRuns(texts: Iterable<string>): Generator<Set<string>> {
  let [run, characters] = [new Set<string>(), 0];
  for (const text of texts) {
    run.add(text);
    characters += text.length + 1;
    if (characters < CHARACTERS_AT_ONCE) continue;
    yield run;
    [run, characters] = [new Set(), 0];
  }
  yield run;
}

/** Brings the words of queued entries into the index. Any number of processes may do so at once. */
export class Indexer {
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly docket: Docket,
  ) {}

  /** Indexes all that is queued now, unless `signal` stops it first. */
  async catchUp(signal?: AbortSignal): Promise<void> {
    const [queue] = await this.database.all<{ last: number | null }>(
      'SELECT max(place) AS last FROM countersign.words_queue',
    );
    const last = queue?.last ?? 0;
    for (let more = last > 0; more && !signal?.aborted; ) {
      const batch = this.#turn.then(() => this.#indexBatch(last));
      this.#turn = batch.catch(() => {});
      more = await batch;
    }
  }

  /** False once nothing is left. */
  async #indexBatch(last: number): Promise<boolean> {
    const { database } = this;
    const end = sliceOf(await database.all<Sized & { place: number }>(SIZES, last)).at(-1)?.place;
    if (end === undefined) return false;
    const queued = await database.all<{ place: number; stored: string | null }>(QUEUED, end);
    const [from, to] = [queued[0]?.place, queued.at(-1)?.place];
    // Another indexer has just done these.
    if (from === undefined || to === undefined) return true;
    const rows = [...new Set(queued.flatMap(({ stored }) => stored ?? []))].map(rowIn);

    const buffer = new WordBuffer(database);
    for (const row of rows) await buffer.add(row, [...marksOf(row.entry.filedAt), ...wordsOf(textsOf(row))]);
    await this.#addAnnexes(buffer, rows);
    const chained = await this.#chainedTo(rows);
    await database.transaction(function* () {
      yield* lockWords(database);
      yield* addWords(database, buffer.postings);
      // Another indexer that got here first may have read the chains later than this one did.
      if ((yield* query('SELECT 1 FROM countersign.words_queue WHERE place = $1', from)).length === 0) return;
      yield* query('DELETE FROM countersign.words_queue WHERE place BETWEEN $1 AND $2', from, to);
      for (const { row, isUndone } of chained) {
        if (isUndone) yield* addWords(database, [postingOf(row, [UNDONE])]);
        else yield* query('DELETE FROM countersign.words WHERE seq = $1 AND word = $2', row.sequence, UNDONE);
      }
    });
    return true;
  }

  /** An annex never changes, so each is read once, however often its entry does. */
  async #addAnnexes(buffer: WordBuffer, rows: readonly DocketRow[]): Promise<void> {
    const { among, value } = itemsOf(
      this.database.dialect,
      rows.map(({ sequence }) => sequence),
    );
    const unread = await this.database.all<{ seq: number; part: AnnexPart }>(
      `SELECT seq, part FROM countersign.annexes AS annex WHERE seq ${among('$1')}
       AND (SELECT 1 FROM countersign.words WHERE seq = annex.seq AND word = '${ANNEX_DONE}' || annex.part) IS NULL`,
      value,
    );
    for (const row of rows) {
      for (const { part } of unread.filter(({ seq }) => seq === row.sequence)) {
        await nextTurn();
        const annex = await this.docket.annex?.(row.entry.tenantId, row.entry.entryId, part);
        for (const texts of inRuns(textsInAnnex(part, annex ?? ''))) {
          await nextTurn();
          await buffer.add(row, wordsOf(texts));
        }
        await buffer.add(row, [ANNEX_DONE + part]);
      }
    }
  }

  /** An undo that runs puts every entry of its chain in or out of effect. */
  async #chainedTo(rows: readonly DocketRow[]): Promise<{ row: DocketRow; isUndone: boolean }[]> {
    const chained = new Map<number, { row: DocketRow; isUndone: boolean }>();
    for (const start of rows.filter(isInUndoChain)) {
      if (chained.has(start.sequence)) continue;
      const find = (entryId: string): ReturnType<Docket['get']> =>
        this.docket.get(start.entry.tenantId, entryId);
      for (const { entryId } of (await runsAround(start, find)).runs) {
        const row = await find(entryId);
        if (row && !isTombstone(row))
          chained.set(row.sequence, { row, isUndone: (await reversalOf(row, find)) !== null });
      }
    }
    return [...chained.values()];
  }
}
