import type { Filter, Slice } from '../../docket/docket.js';
import type { Outcome } from '../../docket/search/search.js';
import type { Database, Query, SqlValue } from '../sql/database.js';
import { keyOf } from '../sql/key-of.js';
import { itemsOf } from '../sql/lists.js';
import { ROW_COLUMNS, STATES, type State } from './stored-row.js';

export type Selection = Filter & {
  /** As far as an entry's state tells: `applied` and `undone` both select all that were executed. */
  readonly outcome?: Outcome | undefined;
  /** Only these sequences. */
  readonly among?: readonly number[] | undefined;
};

const STATES_OF: Readonly<Record<Outcome, readonly State[]>> = {
  settled: STATES,
  applied: ['executed'],
  undone: ['executed'],
  failed: ['failed'],
  unexecuted: ['outstanding'],
  rejected: ['rejected'],
  withdrawn: ['withdrawn'],
  expired: ['pending', 'expired'],
};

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
function conditionsOf(filter: Selection, now: Date, parameters: Parameters): string[] {
  const { status, unexecuted, outcome } = filter;
  const states = (outcome ? STATES_OF[outcome] : STATES).filter((state) => {
    if ((unexecuted && state !== 'outstanding') || (outcome && status === 'pending')) return false;
    return (
      status === undefined || status === statusOf(state) || (status === 'expired' && state === 'pending')
    );
  });
  const matching = parameters.matching(filter);
  if (states.length === 0) return [`false${matching}`];
  return states.map((state) => {
    // The `+ 0` keeps the planner on the index that gives filing order.
    const deadline =
      state === 'pending' && (status || outcome)
        ? ` AND ends_at + 0 ${status === 'pending' ? '>' : '<='} ${parameters.add(now.getTime())}`
        : '';
    return `state = '${state}'${matching}${deadline}`;
  });
}

export function listQuery(
  dialect: Database['dialect'],
  filter: Selection,
  slice: Slice,
  now: Date,
  columns = ROW_COLUMNS,
): Query {
  const parameters = new Parameters();
  const conditions = conditionsOf(filter, now, parameters);
  const chosen = filter.among && itemsOf(dialect, filter.among);
  const past = (): string =>
    slice.newestFirst
      ? `< ${parameters.add(slice.after ?? Number.MAX_SAFE_INTEGER)}`
      : `> ${parameters.add(slice.after ?? 0)}`;
  const range = chosen ? chosen.among(parameters.add(chosen.value)) : past();
  const order = `ORDER BY seq ${slice.newestFirst ? 'DESC' : ''} LIMIT ${parameters.add(slice.limit)}`;
  const scans = conditions.map((condition) => {
    const scan = `SELECT ${columns} FROM countersign.entries WHERE ${condition} AND seq ${range}`;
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
