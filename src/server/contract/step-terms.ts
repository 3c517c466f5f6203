import type { DeclaredStep, WriteField } from '../../contract/contract.js';
import { splitFrom } from '../../contract/declared-write.js';
import { fullName, type TableName } from '../../sql/catalog.js';
import type { StepSummary } from '../api-types.js';
import type { LivePolicy } from './table-terms.js';
import { listed, present, range } from './wording.js';

function actionOf({ operation, table, key, max_rows: most }: DeclaredStep): string {
  const upTo = `up to ${most.toLocaleString('en')}`;
  if (operation === 'call')
    return `Runs ${table}${most > 1 ? `, ${upTo} times` : ''}. What that does is not shown, and cannot be undone.`;
  const rows = most > 1 ? `${upTo} rows` : 'one row';
  if (operation === 'create') return `Adds ${rows} to ${table}.`;
  return `${operation === 'delete' ? 'Deletes' : 'Changes'} ${rows} of ${table}, found by ${listed(key, 'and')}.`;
}

/** The tables that foreign keys would carry the change to first. */
function dependantsOf(step: DeclaredStep, policy: LivePolicy): string[] {
  const targets = policy.tables.named(step.table);
  const isTarget = (table: TableName): boolean => targets.some((each) => fullName(each) === fullName(table));
  const sets = new Set(Object.keys(step.fields).map((name) => name.toLowerCase()));
  return policy.catalog.tables
    .filter(({ foreignKeys }) =>
      foreignKeys.some(
        (key) =>
          isTarget(key.references) &&
          (step.operation === 'delete'
            ? key.cascadesOnDelete
            : key.cascadesOnUpdate && key.referencedColumns.some((name) => sets.has(name.toLowerCase()))),
      ),
    )
    .map(fullName);
}

function cascadeOf(step: DeclaredStep, policy: LivePolicy | null): string | null {
  if (step.operation === 'create' || step.operation === 'call') return null;
  if (!step.cascade) return 'Nothing cascades: it is refused if foreign keys would carry it to other rows.';
  const known = policy ? dependantsOf(step, policy) : [];
  const such = known.length > 0 ? `, such as those of ${listed(known, 'and')}` : '';
  return `It cascades: foreign keys may delete or change rows that refer to it${such}.`;
}

function fieldTerms(field: WriteField): string {
  if (field.generated) return 'Filled by the database.';
  if (field.now) return 'The time at which the write runs.';
  if (field.fixed !== undefined) return `Always ${field.fixed}.`;
  if (field.from) {
    const [step, column] = splitFrom(field.from);
    return `The ${column} of the step ${step}.`;
  }
  const bounds = range(field.min, field.max);
  return present(
    field.source ? `Looked up in ${field.source.column}.` : field.required ? 'Required.' : 'Optional.',
    field.relative && 'The agent gives an amount to add or take away.',
    field.currency && `In ${field.currency}.`,
    bounds && `${field.relative ? 'The result must' : 'Must'} be ${bounds}.`,
    field.one_of && `Must be ${listed(field.one_of, 'or')}.`,
    field.pattern && `Must match the pattern ${field.pattern}`,
    !field.source && field.require_evidence && 'Must be cited from the database.',
    field.evidence_from && `May be cited from ${listed(field.evidence_from, 'or')}.`,
    field.any_row && 'May name a row that the agent cannot see.',
  ).join(' ');
}

export function stepSummary(step: DeclaredStep, policy: LivePolicy | null): StepSummary {
  return {
    name: step.name,
    description: step.description,
    terms: present(
      actionOf(step),
      step.optional && 'This step may be left out.',
      step.may_leave && "It may move a row out of the agent's own rows.",
      cascadeOf(step, policy),
    ),
    onlyIf: step.only_if,
    fields: Object.entries(step.fields).map(([about, field]) => ({ about, says: fieldTerms(field) })),
  };
}
