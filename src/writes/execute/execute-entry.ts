import type { Json } from '../../common/json.js';
import type { TransactionOptions } from '../../engines/engine.js';
import type { EntryView } from '../../gate/requests.js';
import { canonicalHash } from '../../protocol/canonical.js';
import type { DocketEntry } from '../../protocol/entry.js';
import { Refusal } from '../../protocol/refusal.js';
import type { Catalog } from '../../sql/catalog.js';
import { writesSpec } from '../../sql/dialects/index.js';
import { readAttachment, type WriteAttachment } from '../attachment.js';
import type { WriteContext } from '../context.js';
import { APPLIED, type Outcome, WriteFailure } from '../outcome.js';
import { acceptedSteps, annexFor, checkAnnex } from '../rows/accepted.js';
import { splitOutcome } from '../rows/results.js';
import {
  addToLedger,
  type LedgerRow,
  ledgerRowOf,
  outcomeIn,
  setLedgerDetail,
  settleInLedger,
} from '../target/ledger.js';
import { routinesCanCommit } from '../target/routines.js';
import { inTarget, type Target } from '../target/rows.js';
import { EXECUTOR } from '../write-gate.js';
import { applySet } from './apply-set.js';
import { callOnce, unlessAbandoned } from './call-once.js';
import { failureOf } from './failure-of.js';
import { checkAge, type Loaded, load, planWrite, storedCaller } from './plan.js';
import { mayTakeShortcut, takeShortcut } from './shortcut.js';
import { confirmStamp, freshCatalog, lastStamped, stampedCatalog } from './table-stamp.js';

/**
 * Returns the ledger's row for the entry, making it if there is none. The row and the change commit
 * together, so whoever comes second, or comes back after a crash, fails on the ledger's key and reads it.
 */
async function settle(
  context: WriteContext,
  entry: DocketEntry,
  attachment: WriteAttachment,
  recordHash: string,
  options: TransactionOptions,
): Promise<LedgerRow> {
  const { reader, writer, databaseId } = context;
  const { entryId } = entry;
  const rowFor = (outcome: Outcome): LedgerRow =>
    ledgerRowOf(entryId, recordHash, outcome, context.clock.now());
  let loaded: Loaded;
  const change = async (target: Target, catalog: Catalog): Promise<Outcome> =>
    applySet(target, planWrite(context, loaded, catalog), context.clock.now());
  const claimAnd = (work: (target: Target) => Promise<Outcome>): Promise<LedgerRow> =>
    inTarget(
      writer,
      async (target) => {
        const claim = rowFor(APPLIED);
        // Not awaited first, so that it shares a round trip. If it fails, the work is rolled back with it.
        const [, outcome] = await Promise.all([addToLedger(target, databaseId, claim), work(target)]);
        if (outcome === APPLIED) return claim;
        const row = rowFor(outcome);
        await setLedgerDetail(target, entryId, row.detail);
        return row;
      },
      options,
    );

  if (mayTakeShortcut(entry, attachment))
    try {
      checkAge(context, entry);
      const [annex, catalog] = await Promise.all([
        annexFor(context.gate, entry, attachment),
        freshCatalog(reader),
      ]);
      checkAnnex(entry, attachment.steps, annex ?? '');
      const steps = acceptedSteps(entry, attachment, null);
      const plan = planWrite(context, { entry, attachment, steps, routines: undefined }, catalog);
      return await claimAnd((target) => takeShortcut(target, plan, annex ?? ''));
    } catch (error) {
      failureOf(error);
    }

  try {
    checkAge(context, entry);
    loaded = await load(context, entry, attachment);
    if (loaded.routines && routinesCanCommit(writer.dialect)) {
      const plan = planWrite(context, loaded, await freshCatalog(reader));
      return await callOnce(context, rowFor, (target) => applySet(target, plan, context.clock.now()));
    }
  } catch (error) {
    return settleInLedger(context, rowFor(failureOf(error)));
  }

  const known = lastStamped(reader, attachment);
  try {
    // A row policy depends on other tables, which the stamp says nothing of.
    if (known && !reader.cachedAccess(storedCaller(context, entry, attachment)).hasRowRules)
      return await claimAnd(
        async (target) =>
          (await Promise.all([confirmStamp(target, attachment, known), change(target, known.catalog)]))[1],
      );
  } catch (error) {
    // A failure is final, so it never rests on an old catalog: an enum, say, may have gained the value.
    failureOf(error);
  }
  try {
    if (writesSpec(writer.dialect).stampsCatalogRows)
      return await claimAnd(async (target) =>
        change(target, await stampedCatalog(target, reader, attachment)),
      );
    // The catalog is checked while the transaction begins. A failure of that is met in the work.
    const catalog = freshCatalog(reader);
    catalog.catch(() => {});
    return await claimAnd(async (target) => change(target, await catalog));
  } catch (error) {
    return settleInLedger(context, rowFor(failureOf(error)));
  }
}

export type Approved = Pick<EntryView, 'entry' | 'attachment'>;

/** Carries out an approved entry at most once, and reports what the ledger says. A throw means "try again". */
export async function executeEntry(
  context: WriteContext,
  { entry, attachment }: Approved,
  options: TransactionOptions,
): Promise<void> {
  const declared = readAttachment(attachment);
  if (!declared || entry.status !== 'approved' || !entry.attestation)
    throw new Error(`Entry ${entry.entryId} is not an approved, declared write.`);
  const recordHash = canonicalHash(entry);
  const row = await unlessAbandoned(context, await settle(context, entry, declared, recordHash, options));
  // The Docket was purged or replaced, and the same call was then filed and approved anew.
  const outcome: Outcome =
    row.recordHash === recordHash
      ? outcomeIn(row)
      : new WriteFailure('already-settled', `It ${row.outcome} at ${row.at}.`).outcome;
  const ending = outcome.code === 'applied' ? 'executed' : 'failed';
  const { brief, annex } = splitOutcome(outcome);
  const executor = { tenantId: entry.tenantId, principal: EXECUTOR };
  try {
    await context.gate.markExecuted(
      entry.entryId,
      ending,
      outcome.message,
      executor,
      brief as unknown as Json,
      annex,
    );
  } catch (error) {
    if (!(error instanceof Refusal && error.code === 'execution-already-recorded')) throw error;
  }
}
