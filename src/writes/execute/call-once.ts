// A MySQL procedure can commit or roll back the transaction that it is called in, and the ledger's row with it. So
// there the row is committed first, as started, and its outcome then commits with what the procedure did. A call
// that was started is never started again.
import { messageOf } from '../../common/setup-error.js';
import { EngineError } from '../../engines/engine-error.js';
import { LEDGER_TABLE } from '../../sql/catalog.js';
import type { WriteContext } from '../context.js';
import { APPLIED, type Outcome, WriteFailure } from '../outcome.js';
import { addToLedger, type LedgerRow, ledgerRowOf, readLedger } from '../target/ledger.js';
import { inTarget, type Target } from '../target/rows.js';
import { failureOf } from './failure-of.js';

/** The second is seen from outside only if the procedure has committed. */
const UNDER_WAY = /^(started|running) (countersign \d+)$/;

/** Well past the longest that a transaction is let run. */
const LONGEST_CALL_MS = 300_000;

const OWN_LOCK = "concat('countersign ', connection_id())";

async function replaceDetail(target: Target, entryId: string, from: string, to: string): Promise<boolean> {
  const sql = `UPDATE ${LEDGER_TABLE} SET detail = ? WHERE entry_id = ? AND detail = ?`;
  return (await target.execute(sql, [to, entryId, from])).changed === 1;
}

/** Gives a call that is still under way this outcome, and returns whichever then stands. */
async function conclude(
  { writer, clock }: WriteContext,
  row: LedgerRow,
  outcome: Outcome,
): Promise<LedgerRow> {
  const { detail } = ledgerRowOf(row.entryId, row.recordHash, outcome, clock.now());
  await inTarget(writer, (target) => replaceDetail(target, row.entryId, row.detail, detail));
  return (await readLedger(writer, row.entryId)) ?? row;
}

function outcomeOf(error: unknown, { detail }: LedgerRow): Outcome {
  const isLost = error instanceof EngineError && ['connection', 'timeout', 'cancelled'].includes(error.fault);
  const said = `The database said: ${JSON.stringify(messageOf(error))}.`;
  if (isLost || detail.startsWith('running'))
    return new WriteFailure('call-interrupted', error instanceof WriteFailure ? error.why : said).outcome;
  try {
    return failureOf(error);
  } catch {
    return new WriteFailure('database-refused', said).outcome;
  }
}

export async function callOnce(
  context: WriteContext,
  rowFor: (outcome: Outcome) => LedgerRow,
  work: (target: Target) => Promise<Outcome>,
): Promise<LedgerRow> {
  const { writer, databaseId } = context;
  const claim = { ...rowFor(APPLIED), outcome: 'called' };
  let lock: string | undefined;
  try {
    return await inTarget(writer, async (target) => {
      // The connection keeps this lock for as long as it lives, by which others tell that it does.
      const { rows } = await target.execute(
        `SELECT ${OWN_LOCK}, if(is_used_lock(${OWN_LOCK}) IS NULL, get_lock(${OWN_LOCK}, 0), 1)`,
      );
      const [started, running] = [`started ${rows[0]?.[0]}`, `running ${rows[0]?.[0]}`];
      await addToLedger(target, databaseId, { ...claim, detail: started });
      lock = String(rows[0]?.[0]);
      await target.execute('COMMIT AND CHAIN');
      await replaceDetail(target, claim.entryId, started, running);
      const { detail } = rowFor(await work(target));
      if (await replaceDetail(target, claim.entryId, running, detail)) return { ...claim, detail };
      throw new WriteFailure('call-interrupted', 'It rolled back the transaction that it was called in.');
    });
  } catch (error) {
    const row = lock === undefined ? null : await readLedger(writer, claim.entryId);
    if (!row) throw error;
    return UNDER_WAY.exec(row.detail)?.[2] === lock ? conclude(context, row, outcomeOf(error, row)) : row;
  }
}

/** Another executor's call is waited for, by a throw, while that executor lives. */
export async function unlessAbandoned(context: WriteContext, row: LedgerRow): Promise<LedgerRow> {
  const lock = UNDER_WAY.exec(row.detail)?.[2];
  if (lock === undefined) return row;
  const { rows } = await inTarget(context.writer, (target) =>
    target.execute('SELECT is_used_lock(?)', [lock]),
  );
  const isAlive =
    rows[0]?.[0] !== null && context.clock.now().getTime() - Date.parse(row.at) < LONGEST_CALL_MS;
  if (isAlive) throw new Error(`Another executor is still running the procedure of entry ${row.entryId}.`);
  return unlessAbandoned(context, await conclude(context, row, new WriteFailure('call-interrupted').outcome));
}
