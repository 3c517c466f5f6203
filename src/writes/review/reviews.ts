import { type Clock, systemClock } from '../../common/clock.js';
import type { Filter } from '../../docket/docket.js';
import { type DocketRow, isTombstone } from '../../docket/row.js';
import type { Search as EntrySearch } from '../../docket/search/search.js';
import type { Gate } from '../../gate/gate.js';
import type { EntryView } from '../../gate/requests.js';
import { viewOf } from '../../gate/rows.js';
import type { Sweeper, SweeperOptions } from '../../gate/sweeper-types.js';
import type { Identity } from '../../identity/identity.js';
import type { TurnContext } from '../../protocol/context.js';
import type { Amendments, DocketEntry, Status } from '../../protocol/entry.js';
import type { Storage } from '../../stores/storage.js';
import { readAttachment, type WriteAttachment } from '../attachment.js';
import { turnOf } from '../filing.js';
import { createWriteGate } from '../write-gate.js';
import { spellAsFiled } from './amendments.js';
import { type Act, type ReviewingMember, whyNotAllowed } from './authority.js';
import { buildView } from './build-view.js';
import { keepingRows } from './changed-rows.js';
import {
  type Circumstances,
  circumstancesOf,
  declaredFor,
  obstacleTo,
  rulesFor,
  whyImpossible,
} from './circumstances.js';
import type { OthersWaiting } from './now.js';
import { resubmissionOf } from './resubmission.js';
import { asReviewError, ReviewError } from './review-error.js';
import type { ReviewView } from './review-view.js';
import { amendmentsOfRows, type RowChanges } from './row-amendments.js';
import { pageOfRows } from './row-views.js';
import { SameRows } from './same-rows.js';
import type { RowsPage, RowsQuery } from './set-view.js';
import type { Search } from './twins.js';
import { undoProposal } from './undo.js';

const DEFAULT_PAGE_SIZE = 50;
/** The protocol has no rejection without a reason. */
const NO_REASON = 'No reason was given.';

/** Whoever a credential names. An agent is refused everything. */
export type Reviewer = Pick<Identity, 'role' | 'name' | 'tenant'> & {
  /** For a write whose `review` has `roles`. */
  readonly roles?: readonly string[] | undefined;
};

/** An operator has the Docket itself at hand, and may look but not decide. */
export type Viewer = Reviewer | { readonly role: 'operator'; readonly tenant: string };

export interface ReviewFilter {
  readonly status?: Status | undefined;
  /** A tool's name. */
  readonly write?: string | undefined;
  readonly proposer?: string | undefined;
}

export interface ReviewQuery extends ReviewFilter {
  readonly search?: EntrySearch | undefined;
  readonly newestFirst?: boolean | undefined;
  /** 50 by default. */
  readonly limit?: number | undefined;
  readonly cursor?: string | null | undefined;
}

export interface ReviewPage {
  readonly items: readonly ReviewView[];
  /** Null on the last page. */
  readonly cursor: string | null;
  readonly more: boolean;
}

export interface ReviewDecision extends RowChanges {
  readonly decision: 'approve' | 'reject';
  /** By field. `null` leaves the field out of the write, and `{ "$null": true }` sets it to NULL. */
  readonly amendments?: Amendments | undefined;
  /** The agent is told it. */
  readonly reason?: string | undefined;
  /** The `hash` of the view that the reviewer saw. */
  readonly hash?: string | undefined;
}

/** The reviewer's side of the Docket. It needs no contract and no target database. Refusals are `ReviewError`s. */
export class Reviews {
  readonly #gate: Gate;
  readonly #sameRows: SameRows;
  readonly #changedRows = new WeakMap<DocketEntry, DocketRow>();

  constructor(
    private readonly storage: Pick<Storage, 'docket' | 'declarations'>,
    private readonly clock: Clock,
  ) {
    this.#gate = createWriteGate(keepingRows(storage.docket, this.#changedRows), clock);
    this.#sameRows = new SameRows(this.#gate, clock);
  }

  list(viewer: Viewer, query: ReviewQuery = {}): Promise<ReviewPage> {
    return this.#as(viewer, async () => {
      const { limit = DEFAULT_PAGE_SIZE, cursor, newestFirst, search } = query;
      const page = await this.#gate.list(filterOf(viewer, query), { limit, cursor, newestFirst, search });
      const declared = new Map<string | null, Declared>();
      for (const view of page.items)
        if (!declared.has(view.labels.queue)) declared.set(view.labels.queue, await this.#declared(view));
      const items = page.items.map((view) =>
        this.#show(viewer, view, declared.get(view.labels.queue) ?? null, 'index'),
      );
      return { ...page, items: await Promise.all(items) };
    });
  }

  count(viewer: Viewer, filter: ReviewFilter = {}): Promise<number> {
    return this.#as(viewer, () => this.#gate.count(filterOf(viewer, filter)));
  }

  get(viewer: Viewer, entryId: string): Promise<ReviewView> {
    return this.#as(viewer, async () => {
      const view = await this.#find(viewer, entryId);
      return this.#show(viewer, view, await this.#declared(view));
    });
  }

  /** A page of one step's rows. */
  rows(viewer: Viewer, entryId: string, query: RowsQuery = {}): Promise<RowsPage> {
    return this.#as(viewer, async () => pageOfRows(this.#gate, await this.#find(viewer, entryId), query));
  }

  /** The other entries that wait for the same rows. Null unless this one is waiting. */
  othersWaiting(viewer: Viewer, entryId: string): Promise<OthersWaiting | null> {
    return this.#as(viewer, async () => {
      const view = await this.#find(viewer, entryId);
      return view.entry.status === 'pending' ? this.#sameRows.othersFor(view) : null;
    });
  }

  decide(reviewer: Reviewer, entryId: string, request: ReviewDecision): Promise<ReviewView> {
    return this.#as(reviewer, async () => {
      const { decision: kind, amendments: given = {}, reason, hash } = request;
      const isAmended = [Object.keys(given), request.corrections, request.leaveOut].some(
        (each) => each?.length,
      );
      if (kind === 'reject' && isAmended)
        throw new ReviewError('invalid-request', 'Corrections go with an approval, not a rejection.');
      // An entry that is missing, or that the reviewer may not decide, is the gate's to refuse and to report.
      const found = await this.#gate.find(entryId, { tenantId: reviewer.tenant });
      const view = found && !isTombstone(found) ? found : null;
      const declared = view && (await this.#declared(view));
      const obstacle = kind === 'approve' && view?.entry.status === 'pending' && obstacleTo(view, declared);
      if (obstacle && whyDenied('approve', reviewer, view, declared) === null) throw obstacle;
      const amended = isAmended ? (view ?? (await this.#find(reviewer, entryId))) : undefined;
      const amendments = amended && {
        ...spellAsFiled(given, amended),
        ...amendmentsOfRows(amended.entry, readAttachment(amended.attachment), request),
      };
      const decision =
        kind === 'reject'
          ? { kind, reason: reason?.trim() || NO_REASON, hash }
          : { kind, amendments, reason, hash };
      const row = this.#changedRows.get(await this.#gate.decide(entryId, decision, this.#turn(reviewer)));
      return row
        ? this.#show(reviewer, viewOf(row, this.clock.now()), declared)
        : this.get(reviewer, entryId);
    });
  }

  withdraw(reviewer: Reviewer, entryId: string, reason: string): Promise<ReviewView> {
    return this.#as(reviewer, async () => {
      await this.#findFor('withdraw', reviewer, entryId);
      await this.#gate.withdraw(entryId, { reason }, this.#turn(reviewer));
      return this.get(reviewer, entryId);
    });
  }

  /** Files an expired entry again, with any late corrections. Returns the new entry. */
  resubmit(reviewer: Reviewer, entryId: string): Promise<ReviewView> {
    return this.#as(reviewer, async () => {
      const { view, declared } = await this.#findFor('resubmit', reviewer, entryId);
      await this.#refuseImpossible('resubmit', view, declared, 'all');
      const filed = await this.#gate.resubmit(
        entryId,
        this.#turn(reviewer),
        await resubmissionOf(this.#gate, view),
      );
      return this.#show(reviewer, filed, declared);
    });
  }

  /** Files the inverse of an executed entry, for review. If one is waiting to run, returns that one. */
  undo(reviewer: Reviewer, entryId: string, reason?: string): Promise<ReviewView> {
    return this.#as(reviewer, async () => {
      const { view, declared } = await this.#findFor('undo', reviewer, entryId);
      // Looked for first: one that runs meanwhile is then found to have undone the entry.
      for (const undoId of view.links.undos) {
        const earlier = await this.#gate.find(undoId, { tenantId: reviewer.tenant });
        if (!earlier || isTombstone(earlier)) continue;
        if (earlier.entry.status === 'pending' || earlier.entry.execution === 'unexecuted')
          return this.#show(reviewer, earlier, declared);
      }
      await this.#refuseImpossible('undo', view, declared, 'index');
      const done = rulesFor('undo', view, declared) as WriteAttachment;
      const turn = this.#turn(reviewer, view.entry.conversationId);
      const request = { reviewer: reviewer.name, reason: reason?.trim() || null, at: turn.turn.at };
      return this.#show(
        reviewer,
        await this.#gate.file(await undoProposal(this.#gate, view, done, request), turn),
        declared,
      );
    });
  }

  /** Stores expiries, and applies retention. Call its `start`. */
  sweeper(options?: SweeperOptions): Sweeper {
    return this.#gate.sweeper(options);
  }

  async #as<Result>(viewer: Viewer, work: () => Promise<Result>): Promise<Result> {
    if (viewer.role === 'agent')
      throw new ReviewError(
        'decision-unauthorized',
        "This is an agent's token. Reviewing needs a reviewer's.",
      );
    try {
      return await work();
    } catch (error) {
      throw asReviewError(error);
    }
  }

  async #find({ tenant }: Viewer, entryId: string): Promise<EntryView> {
    const found = await this.#gate.find(entryId, { tenantId: tenant });
    if (!found) throw new ReviewError('entry-not-found', 'There is no such entry.');
    if (!isTombstone(found)) return found;
    const { status, execution } = found;
    const message = `Retention has removed this entry. It ended as ${execution ?? status}.`;
    throw new ReviewError('entry-retired', message, { status, execution });
  }

  async #findFor(
    act: Act,
    reviewer: Reviewer,
    entryId: string,
  ): Promise<{ view: EntryView; declared: Declared }> {
    const view = await this.#find(reviewer, entryId);
    const declared = await this.#declared(view);
    const why = whyDenied(act, reviewer, view, declared);
    if (why !== null) throw new ReviewError('decision-unauthorized', why);
    return { view, declared };
  }

  #declared(view: EntryView): Promise<Declared> {
    return declaredFor(this.storage.declarations, view);
  }

  async #refuseImpossible(act: Act, view: EntryView, declared: Declared, search: Search): Promise<void> {
    const refusal = whyImpossible(act, view, await circumstancesOf(this.#gate, view, declared, search));
    if (refusal) throw refusal;
  }

  async #show(
    viewer: Viewer,
    view: EntryView,
    declared: Declared,
    search = searchFor(view),
  ): Promise<ReviewView> {
    return buildView(view, await circumstancesOf(this.#gate, view, declared, search), memberViewing(viewer));
  }

  #turn(reviewer: Reviewer, conversationId = 'review'): TurnContext {
    return turnOf(reviewer.tenant, conversationId, memberOf(reviewer), this.clock.now().toISOString());
  }
}

type Declared = Circumstances['declared'];

/** Twins are worth a longer look where there is still something to decide. */
const searchFor = ({ entry: { status } }: EntryView): Search =>
  status === 'pending' || status === 'expired' ? 'latest' : 'index';

const whyDenied = (act: Act, reviewer: Reviewer, view: EntryView, declared: Declared): string | null =>
  whyNotAllowed(memberOf(reviewer), act, rulesFor(act, view, declared), view.labels.proposer);

export function memberOf({ name, roles = [] }: Reviewer): ReviewingMember {
  // Taken for a list, the text "not-finance" would include the role finance.
  if (!Array.isArray(roles))
    throw new ReviewError('invalid-request', "A reviewer's roles must be a list of names.");
  return { kind: 'member', id: name, roles };
}

const memberViewing = (viewer: Viewer): ReviewingMember | null =>
  viewer.role === 'operator' ? null : memberOf(viewer);

function filterOf({ tenant }: Viewer, { status, write, proposer }: ReviewFilter): Filter {
  return { tenantId: tenant, status, toolName: write, proposer };
}

export function createReviews(options: {
  readonly storage: Pick<Storage, 'docket' | 'declarations'>;
  readonly clock?: Clock | undefined;
}): Reviews {
  return new Reviews(options.storage, options.clock ?? systemClock);
}
