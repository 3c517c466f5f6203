// What the agents and the reviewer do, and what they were told.
import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '../../test/support/random.js';
import { changeSet, QUERY_SECONDS } from './bank.js';
import type { Client, Reply } from './client.js';
import type { Site } from './site.js';

/** Each agent proposes about once in this time. */
const WRITE_EVERY_MS = 100_000;
const RESEND_MS = 500;
const MOST_RESENDS = 40;

/** `count` queries at once, then a pause. */
export const ABUSES = [
  { sql: 'SELECT pg_sleep(60)', count: 200, pauseMs: 4 * QUERY_SECONDS * 1000 },
  { sql: 'SELECT pg_sleep(60)', count: 5, pauseMs: 0 },
  { sql: "SELECT CAST(repeat('x', 5000000) AS integer)", count: 1, pauseMs: 2000 },
  { sql: "SELECT repeat('x', 100000) FROM accounts", count: 1, pauseMs: 2000 },
  { sql: 'SELECT card FROM accounts', count: 1, pauseMs: 50 },
];

export interface Read {
  /** It stands in the query, and so in its audit record. */
  readonly mark: number;
  readonly start: number;
  readonly end: number;
  readonly ending: string;
}

export interface ChangeSet {
  readonly batch: number;
  readonly shop: number;
  entryId?: string;
  /** The decision that the gateway acknowledged. */
  decision?: 'approve' | 'reject';
}

export class Traffic {
  readonly reads: Read[] = [];
  readonly sets: ChangeSet[] = [];
  readonly abuseEndings: string[] = [];
  readonly #random = new Random(1);
  readonly #running: Promise<unknown>[] = [];
  #marks = 0;
  #isOver = false;

  constructor(
    private readonly site: Site,
    private readonly client: Client,
    private readonly meanPauseMs: number,
  ) {}

  startAgents(): void {
    for (const { token, shop } of this.site.agents.slice(ABUSES.length))
      this.#repeat(async () => {
        await sleep(this.#random.below(2 * this.meanPauseMs));
        await this.#read(token, shop);
        if (this.#random.chance(this.meanPauseMs / WRITE_EVERY_MS)) await this.#write(token, shop);
      });
  }

  startAbuse(): void {
    for (const [index, { sql, count, pauseMs }] of ABUSES.entries())
      this.#repeat(async () => {
        const token = this.site.agents[index]?.token ?? '';
        const send = () => this.client.tool(this.#origin(), token, 'run_query', { sql });
        const replies = await Promise.all(Array.from({ length: count }, send));
        this.abuseEndings.push(...replies.map(({ ending }) => ending));
        await sleep(Math.max(pauseMs, 50));
      });
  }

  async stop(): Promise<void> {
    this.#isOver = true;
    await Promise.all(this.#running);
  }

  #repeat(work: () => Promise<void>): void {
    const loop = async () => {
      while (!this.#isOver) await work();
    };
    this.#running.push(loop());
  }

  #origin(): string {
    return this.#random.pick(this.site.gateways).origin;
  }

  async #read(token: string, shop: number): Promise<void> {
    const mark = ++this.#marks;
    const sql = `SELECT id, shop, balance FROM accounts WHERE id >= ${mark % 1000} AND balance > -${mark} ORDER BY id LIMIT 10`;
    const start = performance.now();
    const { ending, data } = await this.client.tool(this.#origin(), token, 'run_query', { sql });
    const isWrong = ending === 'ok' && data.rows.filter((row: number[]) => row[1] === shop).length !== 10;
    this.reads.push({ mark, start, end: performance.now(), ending: isWrong ? 'wrong rows' : ending });
  }

  /** A call that fails is sent again, to either process, whether or not the first one took. */
  async #write(token: string, shop: number): Promise<void> {
    const set: ChangeSet = { batch: this.sets.length, shop };
    this.sets.push(set);
    const filed = await this.#insist((origin) =>
      this.client.tool(origin, token, 'post', changeSet(set.batch, shop)),
    );
    if (filed.ending !== 'ok') return;
    set.entryId = filed.data.entryId;
    const decision = set.batch % 10 === 9 ? 'reject' : 'approve';
    const decided = await this.#insist(async (origin) => {
      const path = `entries/${set.entryId}`;
      const reply = await this.client.api(origin, this.site.reviewer, `${path}/decision`, {
        decision,
        reason: 'Soak',
      });
      // It is decided already if only the answer was lost.
      return reply.ending === 'HTTP 409' ? this.client.api(origin, this.site.reviewer, path) : reply;
    });
    if (decided.ending === 'ok') set.decision = decision;
  }

  async #insist(send: (origin: string) => Promise<Reply>): Promise<Reply> {
    for (let resends = 0; ; resends++) {
      const reply = await send(this.#origin());
      if (reply.ending === 'ok') return reply;
      if (resends === MOST_RESENDS) {
        console.log(`  a write was given up: ${reply.data?.message ?? reply.ending}`);
        return reply;
      }
      await sleep(RESEND_MS);
    }
  }
}

export const markIn = (sql: unknown): number => Number(/balance > -(\d+)/.exec(String(sql))?.[1]);
