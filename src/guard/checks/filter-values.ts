import type { FilterValue } from '../../contract/contract.js';
import { filterLiteral } from '../../policy/filter-literal.js';
import type { RowFilter } from '../../policy/table-policy.js';
import { fullName } from '../../sql/catalog.js';
import { printExpression } from '../../sql/print/print.js';
import type { AllowedScan, Inspection } from '../check.js';
import { type Claim, evidenceFor } from '../filters/claims.js';
import { FilterGraph } from '../filters/filter-graph.js';
import { AllowedValues } from '../filters/pin-value.js';
import { PINNED_VALUES, type Pin } from '../filters/pinned-values.js';
import { mentionedColumn } from '../filters/scan-column.js';
import { PLACEMENT, scanLabel } from '../filters/wording.js';
import { listed } from '../report.js';

type ValuesFilter = RowFilter & { readonly kind: 'values' };

interface Duty {
  readonly allowed: AllowedScan;
  readonly filter: ValuesFilter;
}

/** Failures past this many are not explained: each explanation walks the query. */
const MOST_EXPLAINED = 5;

const lookups = new WeakMap<readonly FilterValue[], AllowedValues>();

export function checkFilterValues(inspection: Inspection): void {
  const duties = new Map<readonly FilterValue[], Duty[]>();
  for (const allowed of inspection.scans)
    for (const filter of allowed.policy.filters) {
      if (filter.kind === 'unlisted') refuseUnlisted(inspection, allowed, filter);
      if (filter.kind !== 'values' || inspection.isBuilt) continue;
      if (!duties.has(filter.values)) duties.set(filter.values, []);
      duties.get(filter.values)?.push({ allowed, filter });
    }
  if (duties.size === 0) return;
  const graph = new FilterGraph(inspection.bound, PINNED_VALUES);
  for (const [values, alike] of duties) {
    const lookup = lookups.get(values) ?? new AllowedValues(values);
    lookups.set(values, lookup);
    checkDuties(inspection, graph, lookup, alike);
  }
}

function checkDuties(
  inspection: Inspection,
  graph: FilterGraph<Pin>,
  lookup: AllowedValues,
  duties: readonly Duty[],
): void {
  const proof = graph.claims.solve((pin) => refusedLiterals(pin, lookup).length === 0);
  const enforced: Claim<Pin>[] = [];
  let failures = 0;
  for (const duty of duties) {
    const slot = mentionedColumn(duty.allowed.scan.source, duty.filter.column, inspection.schema.dialect);
    const claim = slot && graph.restricted(slot);
    if (claim && proof.has(claim)) {
      if (duty.filter.rule.enforcement === 'block') enforced.push(claim);
    } else {
      const pins = claim && failures++ < MOST_EXPLAINED ? evidenceFor([claim], null) : [];
      refuse(
        inspection,
        duty,
        pins.flatMap((pin) => refusedLiterals(pin, lookup)),
      );
    }
  }
  // The engine must compare the very values that were checked, with no conversion that could match others.
  for (const { literals, type, compared } of evidenceFor(enforced, proof))
    for (const { expr, value } of compared ? literals : [])
      inspection.replacements.set(expr, lookup.pin(value, type) ?? expr);
}

function refusedLiterals({ literals, type }: Pin, lookup: AllowedValues): Pin['literals'] {
  return literals.filter(({ value }) => lookup.pin(value, type) === null);
}

function refuse({ report, schema }: Inspection, { allowed, filter }: Duty, refused: Pin['literals']): void {
  const { rule, column } = filter;
  const { relation } = allowed.scan.source;
  const type = relation.outputs.find(({ name }) => name === column)?.type ?? null;
  const values = filter.values
    .flatMap((value) => filterLiteral(value, type) ?? [])
    .map((value) => printExpression(value, schema.dialect));
  const example = values.length === 1 ? `${column} = ${values[0]}` : `${column} IN (${listed(values)})`;
  const [first] = refused;
  if (values.length === 0 || (schema.catalog && !type)) {
    const message = `No query can read ${fullName(allowed.table)}: it has no column ${column} that can hold your values. The contract's owner must correct the rule.`;
    report.breach(rule, 'missing-filter', message, allowed.scan.ref.start);
  } else if (first) {
    const written = listed([...new Set(refused.map(({ value }) => printExpression(value, schema.dialect)))]);
    const message = `Values not allowed for ${column} on ${scanLabel(allowed)}: ${written}. Use ${example}.`;
    report.breach(rule, 'filter-value-not-allowed', message, first.expr.start);
  } else {
    const message = `Missing required filter: ${column} on ${scanLabel(allowed)}. Add ${example}. ${PLACEMENT}`;
    report.breach(rule, 'missing-filter', message, allowed.scan.ref.start);
  }
}

function refuseUnlisted(
  { report, access }: Inspection,
  { scan, table }: AllowedScan,
  { rule, column }: RowFilter,
): void {
  const [caller, remedy] =
    access.caller.principal === null
      ? ['an anonymous caller', 'Identify the caller with a principal that the contract lists.']
      : [
          `'${access.caller.principal}'`,
          "The contract's owner can list it in values_by_principal, or exempt it with the rule's blocked_principals.",
        ];
  const message = `No rows of ${fullName(table)} are open to ${caller}, for whom no values of ${column} are listed. ${remedy}`;
  report.breach(rule, 'principal-not-listed', message, scan.ref.start);
}
