import { errorCode } from '../reads/error-code.js';
import type { ReadOutcome, ReadRequest } from '../reads/read-outcome.js';
import type { Reader } from '../reads/reader.js';
import { withoutValues } from '../reads/scrub.js';
import { print } from '../sql/print/print.js';
import type { Call, CallLog } from './call-log.js';

/** The reader that a gateway's parts are given. No outcome leaves it unrecorded, whoever asks and whatever for. */
export function recordedReader(reader: Reader, log: CallLog): Reader {
  async function run(request: ReadRequest): Promise<ReadOutcome> {
    const { sql, caller, origin } = request;
    const outcome = await reader.run(request);
    await log({
      ...origin,
      caller,
      sql: typeof sql === 'string' ? sql : print(sql, reader.dialect),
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

function resultOf(outcome: ReadOutcome): Pick<Call, 'tables' | 'rowCount' | 'refusal'> {
  if (outcome.kind === 'rows') return { tables: outcome.query.tables, rowCount: outcome.result.rows.length };
  const { kind, tables } = outcome;
  if (outcome.kind === 'error')
    return { tables, refusal: { kind, code: errorCode(outcome.fault), message: withoutValues(outcome) } };
  return { tables, refusal: { kind, code: 'internal-error', message: null, ...outcome.violations[0] } };
}
