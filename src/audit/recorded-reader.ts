import type { Caller } from '../policy/caller.js';
import { errorCode } from '../reads/error-code.js';
import type { ReadOutcome, ReadRequest } from '../reads/read-outcome.js';
import type { Reader } from '../reads/reader.js';
import { withoutValues } from '../reads/scrub.js';
import { fullName } from '../sql/catalog.js';
import { print } from '../sql/print/print.js';
import type { Call, CallLog } from './call-log.js';
import { namedTables } from './named-tables.js';
import { mayName } from './same-table.js';

/** A longer text is not worth parsing a second time. */
const LONGEST_PARSED = 20_000;
const MOST_NAMED = 32;

/** The reader that a gateway's parts are given. No outcome leaves it unrecorded, whoever asks and whatever for. */
export function recordedReader(reader: Reader, log: CallLog): Reader {
  async function run(request: ReadRequest): Promise<ReadOutcome> {
    const { sql, caller, origin } = request;
    const outcome = await reader.run(request);
    const text = typeof sql === 'string' ? sql : print(sql, reader.dialect);
    const ran = outcome.kind === 'rows' ? outcome.query.tables : outcome.tables;
    await log({
      ...origin,
      caller,
      sql: text,
      built: typeof sql !== 'string' && !origin?.request && !origin?.table,
      tables: ran ? ran.map(fullName) : tablesNamedIn(text, reader, caller),
      findings: outcome,
      ...resultOf(outcome),
    });
    return outcome;
  }
  return {
    dialect: reader.dialect,
    get warnings() {
      return reader.warnings;
    },
    catalog: () => reader.catalog(),
    access: (caller) => reader.access(caller),
    cachedAccess: (caller) => reader.cachedAccess(caller),
    inspect: (request) => reader.inspect(request),
    run,
  };
}

/** Of a query that never ran. A table that the caller may read gets its full name. */
export function tablesNamedIn(sql: string, reader: Reader, caller: Caller): string[] | undefined {
  const named = sql.length > LONGEST_PARSED ? null : namedTables(sql, reader.dialect);
  if (!named) return undefined;
  const readable = reader.cachedAccess(caller).tables.map(fullName);
  const inFull = (name: string): string => {
    const [only, another] = readable.filter((table) => mayName(name, table));
    return only && !another ? only : name;
  };
  return [...new Set(named.slice(0, MOST_NAMED).map(inFull))];
}

function resultOf(outcome: ReadOutcome): Pick<Call, 'rowCount' | 'refusal'> {
  if (outcome.kind === 'rows') return { rowCount: outcome.result.rows.length };
  const { kind } = outcome;
  if (outcome.kind === 'error')
    return { refusal: { kind, code: errorCode(outcome.fault), message: withoutValues(outcome) } };
  return { refusal: { kind, code: 'internal-error', message: null, ...outcome.violations[0] } };
}
