// Random histories. After each step, what the agent and the reviewer are told is checked against the table itself,
// and the table against a model that knows nothing of the executor.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ReviewError } from '../../src/writes/review/review-error.js';
import type { ReviewView } from '../../src/writes/review/review-view.js';
import { describeShop, refill, reviewer, type Shop, type ShopOptions } from './shop.js';

type Note = string | null;
/** A row's note, or undefined where there is no row. */
type Row = Note | undefined;
type Call = readonly [write: string, input: object];

interface Entry {
  readonly id: string;
  readonly place: number;
  readonly write: string;
  readonly before: Row;
  readonly proposed: Row;
  after: Row;
  state: 'pending' | 'executed' | 'failed' | 'rejected' | 'withdrawn' | 'expired';
  readonly filedAt: number;
  ranAt?: number;
  readonly call?: Call;
  readonly undoes?: Entry | undefined;
  successor?: Entry;
}

const EDITS = {
  none: (text: string) => text,
  harmless: (text: string) =>
    text.replace(
      /name: (\w+_line),/g,
      'name: $1, description: Lines., allowed_principals: [support, sales],',
    ),
  /** The agent may no longer propose `edit_line`. */
  fatal: (text: string) => text.replace('name: edit_line,', 'name: edit_line, allowed_principals: [sales],'),
};

const place = fc.integer({ min: 1, max: 2 });
const note = fc.constantFrom<Note>('a', 'A', null);
const row = fc.oneof(note, note, fc.constant(undefined));
const pick = fc.nat(40);
const weighted = <T>(weight: number, arbitrary: fc.Arbitrary<T>) => ({ weight, arbitrary });
const acts = <const Act extends string>(...names: Act[]) =>
  fc.record({ act: fc.constantFrom(...names), pick });
const step = fc.oneof(
  weighted(9, fc.record({ act: fc.constant('propose' as const), place, row, anew: fc.boolean() })),
  weighted(
    11,
    fc.record({
      act: fc.constant('approve' as const),
      pick,
      amend: fc.option(note, { nil: undefined, freq: 2 }),
    }),
  ),
  weighted(12, acts('undo', 'resend', 'resubmit')),
  weighted(3, acts('expire', 'refile', 'seesaw')),
  weighted(1, acts('reject', 'withdraw')),
  weighted(2, fc.record({ act: fc.constant('meddle' as const), place, row })),
  weighted(
    2,
    fc.record({ act: fc.constant('edit' as const), edit: fc.constantFrom('none', 'harmless', 'fatal') }),
  ),
);
type Step = typeof step extends fc.Arbitrary<infer Each> ? Each : never;

const finance = reviewer('finance');
const kindOf = ({ before, after }: Entry) =>
  before === undefined ? 'create' : after === undefined ? 'delete' : 'update';
const depthOf = (entry: Entry): number => (entry.undoes ? 1 + depthOf(entry.undoes) : 0);
const rootOf = (entry: Entry): Entry => (entry.undoes ? rootOf(entry.undoes) : entry);

class History {
  readonly table = new Map<number, Note>();
  readonly entries: Entry[] = [];
  #edit: keyof typeof EDITS = 'none';

  constructor(
    public shop: Shop,
    private readonly open: (options: ShopOptions) => Promise<Shop>,
    /** The cases that the histories have come upon. */
    private readonly seen: Set<string>,
  ) {}

  get #now() {
    return this.shop.clock.now().getTime();
  }

  #set(place: number, row: Row) {
    if (row === undefined) this.table.delete(place);
    else this.table.set(place, row);
  }

  #add(entry: Omit<Entry, 'state' | 'filedAt' | 'proposed'>) {
    expect(this.entries.map(({ id }) => id)).not.toContain(entry.id);
    const added: Entry = { ...entry, proposed: entry.after, state: 'pending', filedAt: this.#now };
    this.entries.push(added);
    return added;
  }

  /** Mostly one in the state that the act needs, and at times any. */
  #choose(pick: number, state: Entry['state']) {
    const fitting = this.entries.filter((entry) => pick % 8 === 0 || entry.state === state);
    return fitting[pick % fitting.length];
  }

  #isOutdated({ write, undoes }: Pick<Entry, 'write' | 'undoes'>) {
    return this.#edit === 'fatal' && write === 'edit_line' && !undoes;
  }

  #twinsOf(entry: Entry) {
    return this.entries.filter(
      (other) =>
        other !== entry &&
        other.place === entry.place &&
        kindOf(other) === kindOf(entry) &&
        [other.proposed, other.after].some((value) => value === entry.proposed || value === entry.after),
    );
  }

  /** Runs an act, which must be refused if, and only if, `refusal` is given. */
  async #unless(refusal: string | false, act: () => Promise<ReviewView>) {
    if (!refusal) return act();
    const error = await act().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ReviewError);
    if (refusal !== 'any') expect(error.code).toBe(refusal);
    this.seen.add(refusal);
    return null;
  }

  async #send(call: Call, place: number, after: Row) {
    const [write] = call;
    if (this.#isOutdated({ write })) return;
    const earlier = this.entries.find((entry) => JSON.stringify(entry.call) === JSON.stringify(call));
    const { data, text } = await this.shop.call(...call);
    if (!earlier) {
      expect(data, text).toMatchObject({ status: 'pending', replayed: false });
      this.#add({ id: String(data?.entryId), place, write, before: this.table.get(place), after, call });
      return;
    }
    let latest = earlier;
    while (latest.successor) latest = latest.successor;
    expect(text).toMatch(/Nothing new was filed.*request_id/);
    const isOvertaken = latest.state === 'executed' && this.table.get(place) !== latest.after;
    expect(data).toMatchObject(
      isOvertaken ? { code: 'sent-before', entryId: latest.id } : { replayed: true, entryId: earlier.id },
    );
    if (!isOvertaken) expect(data?.execution ?? data?.status).toBe(earlier.state);
    this.seen.add(isOvertaken ? 'sent-before' : `resent ${earlier.state}`);
  }

  async propose(place: number, after: Row, anew: boolean) {
    const before = this.table.get(place);
    if (before === undefined && after === undefined) return;
    const write = before === undefined ? 'add_line' : after === undefined ? 'delete_line' : 'edit_line';
    const request_id = anew ? String(this.entries.length) : undefined;
    await this.#send(
      [write, { key: { invoice_id: 7, place }, values: { note: after }, request_id }],
      place,
      after,
    );
  }

  async approve(entry: Entry, amend: Row) {
    const amends = amend !== undefined && entry.after !== undefined && entry.state === 'pending';
    const amendments = amends ? { note: amend ?? { $null: true } } : {};
    const refusal = entry.state !== 'pending' ? 'any' : this.#isOutdated(entry) && 'entry-outdated';
    const view = await this.#unless(refusal, () => this.shop.approve(entry.id, { amendments }));
    if (!view) return;
    if (amends) entry.after = amend;
    entry.state = this.table.get(entry.place) === entry.before ? 'executed' : 'failed';
    entry.ranAt = this.#now;
    if (entry.state === 'executed') this.#set(entry.place, entry.after);
    // The card shows what the table now holds, or the outcome says what stood in the way.
    const held = this.table.get(entry.place);
    if (view.outcome?.code === 'applied')
      expect(view.fields.find(({ name }) => name === 'note')?.after).toBe(held);
    for (const { found } of view.outcome?.changes ?? []) expect(found).toBe(held);
    this.seen.add(`${entry.state} under ${this.#edit}`);
  }

  async resubmit(entry: Entry) {
    const hasStandIn = this.#twinsOf(entry).some(
      ({ state, ranAt = 0 }) => state === 'pending' || (state === 'executed' && ranAt >= entry.filedAt),
    );
    const isOpen = !entry.successor;
    const refusal =
      entry.state !== 'expired'
        ? 'any'
        : isOpen && (hasStandIn ? 'has-twin' : this.#isOutdated(entry) && 'entry-outdated');
    const filed = await this.#unless(refusal, () => this.shop.reviews.resubmit(finance, entry.id));
    if (!filed) return;
    const { place, write, before, after, undoes } = entry;
    entry.successor ??= this.#add({ id: filed.entryId, place, write, before, after, undoes });
    expect(filed.entryId).toBe(entry.successor.id);
    this.seen.add('resubmitted');
  }

  async undo(entry: Entry) {
    const waiting = this.entries.find(({ undoes, state }) => undoes === entry && state === 'pending');
    const runs = this.entries.filter(
      (other) => other.state === 'executed' && rootOf(other) === rootOf(entry),
    );
    const isRootInEffect = runs.filter((each) => depthOf(each) % 2 === 0).length * 2 > runs.length;
    const isInEffect = entry.state === 'executed' && isRootInEffect === (depthOf(entry) % 2 === 0);
    const filed = await this.#unless(!waiting && !isInEffect && 'undo-impossible', () =>
      this.shop.reviews.undo(finance, entry.id),
    );
    if (!filed) return;
    expect(filed.status).toBe('pending');
    if (waiting) return expect(filed.entryId).toBe(waiting.id);
    if (runs.some(({ undoes }) => undoes === entry)) this.seen.add('undone again');
    const { place, write, before, after } = entry;
    this.#add({ id: filed.entryId, place, write, before: after, after: before, undoes: entry });
  }

  /** Chance alone would seldom undo a write, undo the undo, and undo the write again. */
  async seesaw(entry: Entry) {
    let latest: Entry | undefined = entry;
    for (let turn = 0; turn < 2 && latest; turn++) {
      await this.undo(latest);
      latest = this.entries.find(({ undoes, state }) => undoes === latest && state === 'pending');
      if (latest) await this.approve(latest, undefined);
    }
    await this.undo(entry);
  }

  async meddle(place: number, row: Row) {
    await this.shop.sql(`DELETE FROM line WHERE invoice_id = 7 AND place = ${place}`);
    if (row !== undefined)
      await this.shop.sql(`INSERT INTO line VALUES (7, ${place}, ${row ? `'${row}'` : 'NULL'})`);
    this.#set(place, row);
  }

  async edit(edit: keyof typeof EDITS) {
    const { storage, clock, writes, errors } = this.shop;
    await writes.close();
    expect(errors).toEqual([]);
    this.#edit = edit;
    this.shop = await this.open({ storage, clock, edit: EDITS[edit] });
  }

  async take(step: Step) {
    const { reviews, clock } = this.shop;
    clock.advance(1000);
    if (step.act === 'propose') return this.propose(step.place, step.row, step.anew);
    if (step.act === 'meddle') return this.meddle(step.place, step.row);
    if (step.act === 'edit') return this.edit(step.edit);
    if (step.act === 'expire') {
      clock.advance(31 * 60_000);
      for (const each of this.entries) if (each.state === 'pending') each.state = 'expired';
      return;
    }
    const needs = {
      undo: 'executed',
      seesaw: 'executed',
      resend: 'executed',
      resubmit: 'expired',
      refile: 'expired',
    } as const;
    const entry = this.#choose(step.pick, needs[step.act as keyof typeof needs] ?? 'pending');
    if (!entry) return;
    if (step.act === 'approve') return this.approve(entry, step.amend);
    if (step.act === 'resend') return entry.call && this.#send(entry.call, entry.place, entry.proposed);
    if (step.act === 'refile') return this.propose(entry.place, entry.proposed, true);
    if (step.act === 'resubmit' || step.act === 'undo' || step.act === 'seesaw') return this[step.act](entry);
    const settle = () =>
      step.act === 'reject'
        ? reviews.decide(finance, entry.id, { decision: 'reject', reason: 'No.' })
        : reviews.withdraw(finance, entry.id, 'Moot.');
    if (await this.#unless(entry.state !== 'pending' && 'any', settle))
      entry.state = step.act === 'reject' ? 'rejected' : 'withdrawn';
  }

  async check() {
    await this.shop.writes.executeApproved();
    const rows = await this.shop.sql('SELECT place, note FROM line WHERE invoice_id = 7 ORDER BY place');
    expect(rows).toEqual([...this.table].toSorted(([a], [b]) => a - b));
    const { items } = await this.shop.reviews.list(reviewer('lead'), { limit: 1000 });
    expect(items.map((view) => [view.entryId, view.execution ?? view.status])).toEqual(
      this.entries.map(({ id, state }) => [id, state]),
    );
    for (const entry of this.entries.filter(({ state }) => state === 'pending')) {
      const { obstacle, twins } = await this.shop.view(entry.id);
      expect(obstacle !== null).toBe(this.#isOutdated(entry));
      const expected = this.#twinsOf(entry).filter(({ successor }) => successor !== entry);
      expect(twins).toHaveLength(Math.min(expected.length, 3));
      expect(expected.map(({ id }) => id)).toEqual(
        expect.arrayContaining(twins.map(({ entryId }) => entryId)),
      );
    }
    for (const { id, state } of this.entries.filter(({ call }) => call).slice(-3)) {
      const { data } = await this.shop.call('get_write_status', { entryId: id });
      expect(data?.execution ?? data?.status).toBe(state);
    }
  }
}

describeShop('any history of writes', (open, engine, target) => {
  it('tells the agent and the reviewer only what is true of the table', { timeout: 600_000 }, async () => {
    const seen = new Set<string>();
    const histories = fc.asyncProperty(fc.array(step, { minLength: 60, maxLength: 60 }), async (steps) => {
      await refill(target);
      const history = new History(await open(), open, seen);
      for (const each of steps) {
        await history.take(each);
        await history.check();
      }
      await history.shop.writes.close();
      expect(history.shop.errors).toEqual([]);
    });
    await fc.assert(histories, { seed: 20260904, numRuns: engine === 'sqlite' ? 10 : 1, endOnFailure: true });
    const everywhere = ['executed under none'];
    const rarer = [
      'sent-before',
      'resent executed',
      'has-twin',
      'entry-outdated',
      'undo-impossible',
      'undone again',
      'resubmitted',
      'executed under harmless',
      'failed under none',
    ];
    expect([...seen]).toEqual(
      expect.arrayContaining(engine === 'sqlite' ? [...everywhere, ...rarer] : everywhere),
    );
  });
});
