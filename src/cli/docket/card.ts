import { counted } from '../../common/counted.js';
import type { Now } from '../../writes/review/now.js';
import type { ReviewView } from '../../writes/review/review-view.js';
import type { StaleRow } from '../../writes/review/set-view.js';
import { showValue } from '../../writes/values/show-value.js';
import { printable } from '../terminal.js';
import { differencesOf } from './rows.js';
import { type FirstRows, stepSections, stepText } from './steps.js';
import { keyText, labelled, quotedSql, rowText } from './words.js';

const MOST_STALE = 20;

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

/** Such as `update main.Customer (CustomerId = 1) "Ana Silva"`. */
export function changeOf(view: ReviewView): string {
  const { isSet, steps, operation } = view;
  const [first, second] = steps;
  if (second) return `${steps.length} steps in ${[...new Set(steps.map(({ table }) => table))].join(', ')}`;
  return isSet && first ? stepText(first) : `${operation} ${rowText(view)}`;
}

function staleLines(stale: readonly StaleRow[], count: number): string[] {
  const shown = stale.slice(0, MOST_STALE);
  return [
    ...shown.map(
      (each) =>
        `  ${each.step ? `${each.step}, ` : ''}row ${each.row} ${keyText(each.key)}: ${differencesOf(each)}`,
    ),
    ...(count > shown.length ? [`  and ${counted(count - shown.length, 'more row')}`] : []),
  ];
}

function nowLines({ checked, stale, staleCount, others, otherCount }: Now): string[] {
  return [
    ...labelled(
      'Now',
      !checked && 'Not compared with the database: that needs --token, and a running gateway.',
    ),
    ...labelled(
      'STALE',
      staleCount > 0 &&
        `${counted(staleCount, 'row')} changed since this was proposed, so approving it would fail.`,
    ),
    ...staleLines(stale, staleCount),
    ...others.flatMap(({ entryId, write, rows }) =>
      labelled(
        'Also waits',
        `${write}, for ${rows > 1 ? `${rows} of the same rows` : 'the same row'}: ${entryId}`,
      ),
    ),
    ...labelled('Also waits', otherCount > others.length && `and ${otherCount - others.length} more`),
  ];
}

function citationLines({ citations }: ReviewView): string[] {
  return citations.flatMap(({ declared, sql, columns, row, rows = [] }, index) => [
    `[${index + 1}] ${declared ? "The contract's look-up" : "The agent's query"}`,
    ...quotedSql(sql),
    `    found ${columns.map((name, position) => `${name} = ${showValue(row[position] ?? null)}`).join(', ')}`,
    ...rows.map(
      (cited) =>
        `    in ${rowText(cited)}${cited.owners.length > 0 ? `, which belongs to ${cited.owners.map(rowText).join(' and ')}` : ''}`,
    ),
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
    ...(outcome && view.isSet ? staleLines(outcome.stale, outcome.staleCount) : []),
    ...labelled('Too late', lateCorrections && `${JSON.stringify(lateCorrections)}, kept for a resubmission`),
    ...labelled('Resubmits', links.supersedes),
    ...labelled('Resubmitted', links.supersededBy),
    ...labelled('Undoes', links.undoes),
    ...links.undos.flatMap((undo) => labelled('Undo filed', undo)),
  ];
}

/** All that a person needs to judge an entry. No one's text can move the cursor or start a line of its own. */
export function renderCard(
  view: ReviewView,
  { now, firstRows }: { now?: Now; firstRows?: FirstRows } = {},
): string {
  const sections = [
    [
      `${view.write}: ${changeOf(view)}`,
      ...labelled(view.links.undoes ? 'Reverses' : 'Does', view.description),
      ...labelled('Entry', view.entryId),
      ...labelled('Status', stateOf(view, new Date())),
      ...labelled('Proposed', `by ${view.proposer ?? 'an unnamed agent'} at ${view.filedAt}`),
      ...labelled('Reason', view.reason ?? '(none given)'),
      ...labelled(
        'Reviewers',
        [...(view.reviewers ?? []), ...view.reviewerRoles.map((role) => `role ${role}`)].join(', ') ||
          undefined,
      ),
    ],
    [
      ...view.alerts.flatMap((alert) => labelled('ALERT', alert)),
      ...(now ? nowLines(now) : []),
      ...labelled('No undo', view.irreversible && `This cannot be undone. ${view.irreversible}`),
    ],
    ...stepSections(view, firstRows),
    citationLines(view),
    [...view.warnings.flatMap((warning) => labelled('Warning', warning)), ...labelled('Hash', view.hash)],
    historyLines(view),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(printable).join('\n'))
    .join('\n\n');
}
