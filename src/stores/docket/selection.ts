import type { Filter, Slice } from '../../docket/docket.js';
import type { Database, Query, SqlValue } from '../sql/database.js';
import { keyOf } from '../sql/key-of.js';
import { ROW_COLUMNS, STATES, type State } from './stored-row.js';

const COLUMNS = {
  tenantId: 'tenant',
  conversationId: 'conversation',
  toolName: 'tool',
  proposer: 'proposer',
  queue: 'queue',
  likeness: 'likeness',
} as const;

/** Gathers a statement's values while its text is written. */
export class Parameters {
  readonly values: SqlValue[] = [];

  add(value: SqlValue): string {
    return `$${this.values.push(value)}`;
  }

  /** ` AND column = $n` for each part of the filter that names one. */
  matching(filter: Filter): string {
    if (filter.tenantId === undefined && !filter.allTenants) throw new TypeError('A scope names its tenant.');
    let text = '';
    for (const [property, column] of Object.entries(COLUMNS)) {
      const wanted = filter[property as keyof typeof COLUMNS];
      if (wanted !== undefined) text += ` AND ${column} = ${this.add(keyOf(wanted))}`;
    }
    return text;
  }
}

const statusOf = (state: State): string =>
  ['outstanding', 'executed', 'failed'].includes(state) ? 'approved' : state;

/** One condition for each stored state that the filter covers. Each is one ordered range of an index. */
function conditionsOf(filter: Filter, now: Date, parameters: Parameters): string[] {
  const { status, unexecuted } = filter;
  const states = STATES.filter((state) => {
    if (unexecuted && state !== 'outstanding') return false;
    return (
      status === undefined || status === statusOf(state) || (status === 'expired' && state === 'pending')
    );
  });
  const matching = parameters.matching(filter);
  if (states.length === 0) return [`false${matching}`];
  return states.map((state) => {
    // The `+ 0` keeps the planner on the index that gives filing order.
    const deadline =
      state === 'pending' && status
        ? ` AND ends_at + 0 ${status === 'pending' ? '>' : '<='} ${parameters.add(now.getTime())}`
        : '';
    return `state = '${state}'${matching}${deadline}`;
  });
}

export function listQuery(dialect: Database['dialect'], filter: Filter, slice: Slice, now: Date): Query {
  const parameters = new Parameters();
  const conditions = conditionsOf(filter, now, parameters);
  const past = slice.newestFirst
    ? `seq < ${parameters.add(slice.after ?? Number.MAX_SAFE_INTEGER)}`
    : `seq > ${parameters.add(slice.after ?? 0)}`;
  const order = `ORDER BY seq ${slice.newestFirst ? 'DESC' : ''} LIMIT ${parameters.add(slice.limit)}`;
  const scans = conditions.map((condition) => {
    const scan = `SELECT ${ROW_COLUMNS} FROM countersign.entries WHERE ${condition} AND ${past}`;
    // SQLite merges ordered arms unasked. PostgreSQL must be told that each is ordered.
    return dialect === 'postgres' && conditions.length > 1 ? `(${scan} ${order})` : scan;
  });
  return { text: `${scans.join(' UNION ALL ')} ${order}`, values: parameters.values };
}

export function countQuery(filter: Filter, now: Date): Query {
  const parameters = new Parameters();
  const counts = conditionsOf(filter, now, parameters).map(
    (condition) => `(SELECT count(*) FROM countersign.entries WHERE ${condition})`,
  );
  return { text: `SELECT ${counts.join(' + ')} AS count`, values: parameters.values };
}
