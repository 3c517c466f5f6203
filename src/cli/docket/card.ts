import type { FieldView, ReviewView } from '../../writes/review/review-view.js';
import { showValue } from '../../writes/values/show-value.js';
import { printable } from '../terminal.js';

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;

function timeLeft(expiresAt: string, now: Date): string {
  const ms = Date.parse(expiresAt) - now.getTime();
  const [unit, size] = UNITS.find(([, each]) => ms >= 2 * each) ?? ['s', 1000];
  return `${Math.max(0, Math.round(ms / size))} ${unit} left`;
}

/** Such as `pending, 29 min left` or `approved, executed`. */
export function stateOf(view: ReviewView, now: Date): string {
  const { status, execution, approvals, approvalsRequired } = view;
  if (view.undoneBy !== null) return `${status}, undone`;
  if (status !== 'pending') return execution ? `${status}, ${execution}` : status;
  const count = approvalsRequired > 1 ? `, ${approvals.length} of ${approvalsRequired} approvals` : '';
  return `pending${count}, ${timeLeft(view.expiresAt, now)}`;
}

/** Such as `update main.Customer (CustomerId = 1)`. */
export function changeOf({ operation, table, key }: ReviewView): string {
  const pairs = Object.entries(key ?? {}).map(([name, value]) => `${name} = ${showValue(value)}`);
  return `${operation} ${table}${pairs.length > 0 ? ` (${pairs.join(', ')})` : ''}`;
}

const labelled = (label: string, text: string | null | false | undefined): string[] =>
  text ? [`${label.padEnd(12)}${text}`] : [];

function fieldLines(field: FieldView, { operation }: ReviewView): string[] {
  const after = field.cleared ? '(not written)' : showValue(field.after);
  const proposed = showValue(field.proposed);
  const queries = field.citations.map((index) => ` [${index + 1}]`).join('');
  return [
    `${field.vouchedFor ? ' ' : '!'} ${field.name}`,
    ...labelled('    before', operation !== 'create' && showValue(field.before)),
    ...labelled('    after', after),
    ...labelled('    proposed', proposed !== after && ` ${proposed}`),
    `    ${field.gradeLabel}. ${field.explanation}${queries}`,
  ];
}

function deletionLines({ operation, deletedRow, withheld }: ReviewView): string[] {
  if (operation !== 'delete') return [];
  const width = deletedRow.reduce((widest, { name }) => Math.max(widest, name.length), 0);
  return [
    'The row is DELETED',
    ...deletedRow.map(({ name, value }) => `  ${name.padEnd(width)}  ${showValue(value)}`),
    ...withheld.map((name) => `  ${name.padEnd(width)}  (blocked by the contract)`),
  ];
}

function citationLines({ citations }: ReviewView): string[] {
  return citations.flatMap(({ declared, sql, columns, row }, index) => [
    `[${index + 1}] ${declared ? "The contract's look-up" : "The agent's query"}`,
    // The bar keeps a query's own lines from passing for lines of the card.
    ...sql
      .trim()
      .split(/\r?\n/)
      .map((line) => `    | ${line.replaceAll('\t', '  ')}`),
    `    found ${columns.map((name, position) => `${name} = ${showValue(row[position] ?? null)}`).join(', ')}`,
  ]);
}

function historyLines(view: ReviewView): string[] {
  const { decision, approvals, standingOrder, outcome, lateCorrections, links } = view;
  const verbs = { approve: 'Approved', reject: 'Rejected', withdraw: 'Withdrawn' };
  const acts =
    decision && (approvals.length === 0 || decision.kind === 'withdraw')
      ? [...approvals, decision]
      : approvals;
  return [
    ...acts.flatMap(({ kind, by, at, reason }) =>
      labelled(verbs[kind], `by ${by} at ${at}${reason ? `: ${reason}` : ''}`),
    ),
    ...labelled(
      'Approved',
      standingOrder && `by Standing Order ${standingOrder.id}, version ${standingOrder.version}`,
    ),
    ...labelled('Outcome', outcome && (outcome.message ?? outcome.code)),
    ...labelled('Too late', lateCorrections && `${JSON.stringify(lateCorrections)}, kept for a resubmission`),
    ...labelled('Resubmits', links.supersedes),
    ...labelled('Resubmitted', links.supersededBy),
    ...labelled('Undoes', links.undoes),
    ...links.undos.flatMap((undo) => labelled('Undo filed', undo)),
  ];
}

/** All that a person needs to judge an entry. No one's text can move the cursor or start a line of its own. */
export function renderCard(view: ReviewView, now = new Date()): string {
  const { aggregate, populated, emptyFields } = view.confidence;
  const sections = [
    [
      `${view.write}: ${changeOf(view)}`,
      ...labelled('Entry', view.entryId),
      ...labelled('Status', stateOf(view, now)),
      ...labelled('Proposed', `by ${view.proposer ?? 'an unnamed agent'} at ${view.filedAt}`),
      ...labelled('Reason', view.reason ?? '(none given)'),
      ...labelled(
        'Reviewers',
        [...(view.reviewers ?? []), ...view.reviewerRoles.map((role) => `role ${role}`)].join(', ') ||
          undefined,
      ),
    ],
    view.fields.flatMap((field) => fieldLines(field, view)),
    deletionLines(view),
    citationLines(view),
    [
      ...view.warnings.flatMap((warning) => labelled('Warning', warning)),
      ...labelled(
        'Confidence',
        `lowest ${aggregate}, lowest of known origin ${populated ?? 'none'}, ${emptyFields} of unknown origin`,
      ),
      ...labelled('Hash', view.hash),
    ],
    historyLines(view),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(printable).join('\n'))
    .join('\n\n');
}
