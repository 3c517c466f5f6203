// The ledger has a row for each entry that an executor has settled, and one that names the database.

import { messageOf, SetupError } from '../../common/setup-error.js';
import type { WriteEngine } from '../../engines/engine.js';
import { EngineError } from '../../engines/engine-error.js';
import type { Whereabouts } from '../../engines/whereabouts.js';
import { LIMITS } from '../../gate/input/limits.js';
import { type Catalog, LEDGER_TABLE } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import { writesSpec } from '../../sql/dialects/index.js';
import { type Outcome, parseOutcome } from '../outcome.js';
import { placeholder } from './given.js';
import { DATABASE_ROW, ID_LENGTH, identityAt } from './identity.js';
import { inTarget, type Target } from './rows.js';

const OPENING_ATTEMPTS = 4;

export interface LedgerRow {
  readonly entryId: string;
  /** The hash of the record that was approved. */
  readonly recordHash: string;
  readonly outcome: string;
  readonly detail: string;
  readonly at: string;
}

const LONGEST_MESSAGE = 4000;

/** Within MariaDB's 16 MB for a statement. */
const MOST_BYTES_OF_A_SET = 12_000_000;

/** Of an outcome too large to store, only the code, the message and the keys are kept. */
function detailOf({ message, ...rest }: Outcome): string {
  const brief = {
    code: rest.code,
    message: message.slice(0, LONGEST_MESSAGE).replace(/\p{Surrogate}$/u, ''),
  };
  const whole = JSON.stringify({ ...rest, ...brief });
  if (rest.rows ? Buffer.byteLength(whole) < MOST_BYTES_OF_A_SET : whole.length < LIMITS.recordLength / 2)
    return whole;
  const rows = rest.rows?.map(({ step, number, key, missing, changes }) => ({
    step,
    number,
    key,
    missing,
    changes: changes && [],
  }));
  return JSON.stringify({ ...brief, key: rest.key, filled: rest.filled, rows, unrecorded: true });
}

export function ledgerRowOf(entryId: string, recordHash: string, outcome: Outcome, at: Date): LedgerRow {
  const ending = outcome.code === 'applied' ? 'executed' : 'failed';
  return { entryId, recordHash, outcome: ending, detail: detailOf(outcome), at: at.toISOString() };
}

export function outcomeIn({ outcome, detail, at }: LedgerRow): Outcome {
  const code = outcome === 'executed' ? 'applied' : 'database-refused';
  return { ...(parseOutcome(detail) ?? { code, message: `The ledger says that it ${outcome}.` }), at };
}

export function ledgerDdl(dialect: Dialect): string {
  const { longTextType, tableOptions } = writesSpec(dialect);
  return `CREATE TABLE IF NOT EXISTS ${LEDGER_TABLE} (
  entry_id VARCHAR(36) NOT NULL PRIMARY KEY,
  record_hash VARCHAR(64) NOT NULL,
  outcome VARCHAR(16) NOT NULL,
  detail ${longTextType} NOT NULL,
  settled_at VARCHAR(24) NOT NULL
)${tableOptions && ` ${tableOptions}`}`;
}

/** The ledger of one database, known by the random id in it. */
export interface Ledger {
  readonly writer: WriteEngine;
  readonly databaseId: string;
}

const COLUMNS = '(entry_id, record_hash, outcome, detail, settled_at)';

const valuesOf = (row: LedgerRow): string[] => [row.entryId, row.recordHash, row.outcome, row.detail, row.at];

const marks = (dialect: Dialect, row: LedgerRow): string =>
  valuesOf(row)
    .map((_, index) => placeholder(dialect, index + 1))
    .join(', ');

/** Fails with the fault `unique` if the entry is there, after waiting for any transaction that holds it. */
export async function addToLedger(target: Target, databaseId: string, row: LedgerRow): Promise<void> {
  const { dialect } = target;
  const values = [...valuesOf(row), databaseId];
  const isThisDatabase = `entry_id = '${DATABASE_ROW}' AND substr(detail, 1, ${ID_LENGTH}) = ${placeholder(dialect, values.length)}`;
  const { changed } = await target.execute(
    `INSERT INTO ${LEDGER_TABLE} ${COLUMNS} SELECT ${marks(dialect, row)} FROM ${LEDGER_TABLE} WHERE ${isThisDatabase}`,
    values,
    { keepPlan: true },
  );
  if (changed !== 1)
    throw new SetupError(
      'The target database was replaced by another while the gateway ran. Restart the gateway.',
    );
}

export async function setLedgerDetail(target: Target, entryId: string, detail: string): Promise<void> {
  const [first, second] = [1, 2].map((position) => placeholder(target.dialect, position));
  await target.execute(`UPDATE ${LEDGER_TABLE} SET detail = ${first} WHERE entry_id = ${second}`, [
    detail,
    entryId,
  ]);
}

export function readLedger(writer: WriteEngine, entryId: string): Promise<LedgerRow | null> {
  return inTarget(writer, async (target) => {
    const { rows } = await target.execute(
      `SELECT record_hash, outcome, detail, settled_at FROM ${LEDGER_TABLE} WHERE entry_id = ${placeholder(target.dialect, 1)}`,
      [entryId],
    );
    if (!rows[0]) return null;
    const [recordHash = '', outcome = '', detail = '', at = ''] = rows[0].map(String);
    return { entryId, recordHash, outcome, detail, at };
  });
}

/** Commits `row` unless the ledger has its entry already, and returns whichever stands. */
export async function settleInLedger({ writer, databaseId }: Ledger, row: LedgerRow): Promise<LedgerRow> {
  try {
    await inTarget(writer, (target) => addToLedger(target, databaseId, row));
    return row;
  } catch (error) {
    const isTaken = error instanceof EngineError && error.fault === 'unique';
    const standing = isTaken ? await readLedger(writer, row.entryId) : null;
    if (!standing) throw error;
    return standing;
  }
}

async function identityIn(writer: WriteEngine, here: Whereabouts | null, at: string): Promise<string> {
  // Reading comes first, so that a role which may not create tables works with a ledger that a DBA made.
  const existing = await readLedger(writer, DATABASE_ROW).catch(async (error: unknown) => {
    if (!(error instanceof EngineError) || error.fault !== 'invalid') throw error;
    await inTarget(writer, (target) => target.execute(ledgerDdl(writer.dialect)));
    return null;
  });
  const detail = identityAt(here, existing?.detail);
  if (existing) {
    if (detail !== existing.detail)
      await inTarget(writer, (target) => setLedgerDetail(target, DATABASE_ROW, detail));
    return detail;
  }
  const row = { entryId: DATABASE_ROW, recordHash: '', outcome: 'identity', detail, at };
  const sql = `INSERT INTO ${LEDGER_TABLE} ${COLUMNS} VALUES (${marks(writer.dialect, row)})`;
  await inTarget(writer, (target) => target.execute(sql, valuesOf(row)));
  return detail;
}

/** Creates the ledger if it is missing, and returns the database's random id. */
export async function openLedger(writer: WriteEngine, here: Whereabouts | null, now: Date): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    try {
      return (await identityIn(writer, here, now.toISOString())).slice(0, ID_LENGTH);
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      // Two gateways that start together can collide while creating it.
      const mayBeRace = ['unique', 'conflict', 'invalid'].includes(error.fault);
      if (mayBeRace && attempt < OPENING_ATTEMPTS) continue;
      throw new SetupError(
        `Cannot use the ledger table ${LEDGER_TABLE}: ${messageOf(error)}. "countersign ledger" prints its DDL and the grants that writes need.`,
        { cause: error },
      );
    }
  }
}

/** Why the ledger that the database has could not make a write happen once, or null. */
export function ledgerFault({ tables, searchPath }: Catalog): string | null {
  const isUnsafe = tables.some(
    ({ schema, name, transactional }) =>
      name === LEDGER_TABLE && searchPath.includes(schema) && !transactional,
  );
  return isUnsafe
    ? `The ledger ${LEDGER_TABLE} has no transactions. Move it to an engine such as InnoDB.`
    : null;
}
