import assert from 'node:assert/strict';
import type { Docket, Filter } from '../../docket/docket.js';
import { type DocketRow, isTombstone } from '../../docket/row.js';
import { createGate } from '../../gate/create-gate.js';
import type { Gate } from '../../gate/gate.js';
import type { Verdict } from '../../gate/ports.js';
import type { Decision, Filed, Proposal } from '../../gate/requests.js';
import { deriveId } from '../../protocol/canonical.js';
import type { TurnContext } from '../../protocol/context.js';
import type { DocketEntry } from '../../protocol/entry.js';
import { chainOf } from '../../protocol/provenance.js';

export const TENANT = 'tenant-a';
export const SCOPE = { tenantId: TENANT };
export const TTL_MS = 600_000;

export type Cases = Readonly<Record<string, (bench: Workbench) => Promise<void>>>;

type Extras = Partial<Proposal> & { readonly verdict?: Verdict; readonly ctx?: Partial<TurnContext> };

/** A gate on the store under test, with a clock that a case moves and entries that it calls by name. */
export class Workbench {
  now = new Date('2026-09-04T09:00:00.000Z');
  readonly gate: Gate;

  constructor(readonly docket: Docket) {
    this.gate = createGate({
      docket,
      clock: { now: () => this.now },
      defaultTtlMs: TTL_MS,
      authorization: { mayDecide: () => true },
    });
  }

  advance(ms: number): void {
    this.now = new Date(this.now.getTime() + ms);
  }

  as(person = 'ana'): TurnContext {
    const turn = { utterance: null, messageId: 'm', at: this.now.toISOString() };
    return {
      ...SCOPE,
      conversationId: 'conv-1',
      channel: 'chat',
      principal: { kind: 'member', id: person },
      turn,
    };
  }

  file(name: string, { verdict, ctx, ...extras }: Extras = {}): Promise<Filed> {
    const provenance = chainOf({ source: 'Inferred', confidence: 0.5, at: this.now.toISOString() });
    const proposal: Proposal = {
      entryId: deriveId(name),
      toolName: 'refund',
      operation: { kind: 'update', entityType: 'Invoice', entityId: name, fields: ['amount'] },
      fields: [{ name: 'amount', value: '4.50', provenance }],
      policies: [{ id: 'scripted', evaluate: () => verdict ?? null }],
      ...extras,
    };
    return this.gate.file(proposal, { ...this.as(), ...ctx });
  }

  async fileAll(...names: string[]): Promise<void> {
    for (const name of names) await this.file(name);
  }

  decide(name: string, decision: Decision = { kind: 'approve' }, person?: string): Promise<DocketEntry> {
    return this.gate.decide(deriveId(name), decision, this.as(person));
  }

  reject(name: string): Promise<DocketEntry> {
    return this.decide(name, { kind: 'reject', reason: 'No.' });
  }

  execute(name: string): Promise<DocketEntry> {
    return this.gate.markExecuted(deriveId(name), 'executed', 'One row.', this.as());
  }

  async row(name: string): Promise<DocketRow> {
    const row = await this.docket.get(TENANT, deriveId(name));
    assert.ok(row && !isTombstone(row), `"${name}" is on the Docket`);
    return row;
  }

  /** Checks the list, in both directions and a row at a time, and the count. */
  async expectListed(filter: Filter, expected: readonly string[]): Promise<void> {
    for (const newestFirst of [false, true]) {
      const names: unknown[] = [];
      let cursor: string | null | undefined;
      while (cursor !== null && names.length <= expected.length) {
        const page = await this.gate.list(filter, { limit: 1, cursor, newestFirst });
        names.push(...namesOf(page.items));
        cursor = page.cursor;
      }
      assert.deepEqual(
        names,
        newestFirst ? expected.toReversed() : expected,
        `${JSON.stringify(filter)} listed ${names}`,
      );
    }
    assert.equal(await this.gate.count(filter), expected.length);
  }
}

export const namesOf = (items: readonly { readonly entry: DocketEntry }[]): (string | null)[] =>
  items.map(({ entry }) => entry.affidavit.entityId);

export const atOnce = <Result>(count: number, work: (index: number) => Promise<Result>): Promise<Result[]> =>
  Promise.all(Array.from({ length: count }, (_, index) => work(index)));
