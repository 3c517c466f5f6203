// Random histories, checked after each step against a model that knows nothing of the executor.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ReviewError } from '../../src/writes/review/review-error.js';
import { describeShop, refill, reviewer, type Shop } from './shop.js';

type Note = string | null;
/** A row's note, or undefined where there is no row. */
type Row = Note | undefined;

interface Entry {
  readonly id: string;
  readonly place: number;
  readonly before: Row;
  after: Row;
  state: 'pending' | 'executed' | 'failed' | 'rejected' | 'withdrawn' | 'expired';
  readonly call?: readonly [string, object];
}

const place = fc.integer({ min: 1, max: 2 });
const note = fc.constantFrom<Note>('a', 'A', 'b', null);
const row = fc.oneof(note, note, fc.constant(undefined));
const pick = fc.nat(20);
const weighted = <T>(weight: number, arbitrary: fc.Arbitrary<T>) => ({ weight, arbitrary });
const step = fc.oneof(
  weighted(8, fc.record({ act: fc.constant('propose' as const), place, row })),
  weighted(
    8,
    fc.record({
      act: fc.constant('approve' as const),
      pick,
      amend: fc.option(note, { nil: undefined, freq: 2 }),
    }),
  ),
  weighted(3, fc.record({ act: fc.constant('undo' as const), pick })),
  weighted(
    5,
    fc.record({
      act: fc.constantFrom(...(['replay', 'reject', 'withdraw', 'resubmit', 'expire'] as const)),
      pick,
    }),
  ),
  weighted(2, fc.record({ act: fc.constant('meddle' as const), place, row })),
);
type Step = typeof step extends fc.Arbitrary<infer Each> ? Each : never;

class History {
  readonly table = new Map<number, Note>();
  readonly entries: Entry[] = [];

  constructor(private readonly shop: Shop) {}

  #set(place: number, row: Row) {
    if (row === undefined) this.table.delete(place);
    else this.table.set(place, row);
  }

  #add(entry: Omit<Entry, 'state'>) {
    if (!this.entries.some(({ id }) => id === entry.id)) this.entries.push({ ...entry, state: 'pending' });
  }

  /** Mostly one in the state that the act needs, and at times any. */
  #choose(pick: number, state?: Entry['state']) {
    const fitting = this.entries.filter((entry) => pick % 4 === 0 || !state || entry.state === state);
    return fitting[pick % fitting.length];
  }

  /** Runs an act, which must be refused unless the entry is in `state`. */
  async #when<Result>(entry: Entry, state: Entry['state'], act: () => Promise<Result>) {
    if (entry.state === state) return act();
    await expect(act()).rejects.toBeInstanceOf(ReviewError);
    return null;
  }

  async propose(place: number, after: Row) {
    const before = this.table.get(place);
    if (before === undefined && after === undefined) return;
    const name = before === undefined ? 'add_line' : after === undefined ? 'delete_line' : 'edit_line';
    const input = {
      key: { invoice_id: 7, place },
      values: { note: after },
      request_id: String(this.entries.length),
    };
    this.#add({ id: await this.shop.propose(name, input), place, before, after, call: [name, input] });
  }

  async approve(entry: Entry, amend: Row) {
    const amends = amend !== undefined && entry.after !== undefined && entry.state === 'pending';
    const amendments = amends ? { note: amend ?? { $null: true } } : {};
    if (!(await this.#when(entry, 'pending', () => this.shop.approve(entry.id, { amendments })))) return;
    if (amends) entry.after = amend;
    entry.state = this.table.get(entry.place) === entry.before ? 'executed' : 'failed';
    if (entry.state === 'executed') this.#set(entry.place, entry.after);
  }

  async meddle(place: number, row: Row) {
    await this.shop.sql(`DELETE FROM line WHERE invoice_id = 7 AND place = ${place}`);
    if (row !== undefined)
      await this.shop.sql(`INSERT INTO line VALUES (7, ${place}, ${row ? `'${row}'` : 'NULL'})`);
    this.#set(place, row);
  }

  async take(step: Step) {
    if (step.act === 'propose' || step.act === 'meddle') return this[step.act](step.place, step.row);
    const { reviews, clock } = this.shop;
    const needs = { undo: 'executed', resubmit: 'expired', replay: undefined } as const;
    const entry = this.#choose(
      step.pick,
      step.act in needs ? needs[step.act as keyof typeof needs] : 'pending',
    );
    if (!entry) return;
    const { id, place, before, after, call } = entry;
    const finance = reviewer('finance');
    if (step.act === 'approve') return this.approve(entry, step.amend);
    if (step.act === 'replay' && call) expect(await this.shop.propose(...call)).toBe(id);
    if (
      step.act === 'reject' &&
      (await this.#when(entry, 'pending', () =>
        reviews.decide(finance, id, { decision: 'reject', reason: 'No.' }),
      ))
    )
      entry.state = 'rejected';
    if (
      step.act === 'withdraw' &&
      (await this.#when(entry, 'pending', () => reviews.withdraw(finance, id, 'Moot.')))
    )
      entry.state = 'withdrawn';
    if (step.act === 'expire') {
      clock.advance(31 * 60_000);
      for (const each of this.entries) if (each.state === 'pending') each.state = 'expired';
    }
    if (step.act === 'resubmit') {
      const filed = await this.#when(entry, 'expired', () => reviews.resubmit(finance, id));
      if (filed) this.#add({ id: filed.entryId, place, before, after });
    }
    if (step.act === 'undo') {
      const filed = await this.#when(entry, 'executed', () => reviews.undo(finance, id));
      if (filed) this.#add({ id: filed.entryId, place, before: after, after: before });
    }
  }

  async check() {
    await this.shop.writes.executeApproved();
    const rows = await this.shop.sql('SELECT place, note FROM line WHERE invoice_id = 7 ORDER BY place');
    expect(rows).toEqual([...this.table].toSorted(([a], [b]) => a - b));
    const { items } = await this.shop.reviews.list(reviewer('lead'), { limit: 1000 });
    expect(items.map((view) => [view.entryId, view.execution ?? view.status])).toEqual(
      this.entries.map(({ id, state }) => [id, state]),
    );
  }
}

describeShop('any history of writes', (open, engine, target) => {
  it('leaves the table as the attested entries say', { timeout: 600_000 }, async () => {
    const seen = new Set<string>();
    const histories = fc.asyncProperty(fc.array(step, { minLength: 40, maxLength: 40 }), async (steps) => {
      await refill(target);
      const shop = await open();
      const history = new History(shop);
      for (const each of steps) {
        await history.take(each);
        await history.check();
      }
      await shop.writes.close();
      expect(shop.errors).toEqual([]);
      for (const { state, call } of history.entries)
        seen.add(state).add(`${state} ${call ? 'proposal' : 'follow-up'}`);
    });
    await fc.assert(histories, { seed: 20260904, numRuns: engine === 'sqlite' ? 10 : 3, endOnFailure: true });
    expect([...seen]).toEqual(expect.arrayContaining(['executed', 'failed', 'executed follow-up']));
    if (engine === 'sqlite')
      expect([...seen]).toEqual(expect.arrayContaining(['rejected', 'withdrawn', 'expired']));
  });
});
