import { groupBy } from '../common/collections.js';
import { nearest, type Path } from '../common/yaml/index.js';
import type { Convention, Decomposition, Metric, SemanticTable } from './model.js';
import { foldName, splitLast } from './names.js';

/** Takes a fault at `path` within `metric`. */
export type ReportFault = (metric: Metric, path: Path, message: string, remedy: string) => void;

type Fault = readonly [key: string, message: string, remedy: string];

// Each suggestion reads every name, so a file with thousands of faults gets only the first few.
const MOST_SUGGESTIONS = 20;

const hasInteraction = ({ operator }: Decomposition): boolean =>
  operator === 'product' || operator === 'ratio';

/** Gives a source's default convention to each product and ratio that has none. */
export function withConvention(metric: Metric, convention: Convention | null): Metric {
  if (!convention || metric.decompositions.length === 0) return metric;
  const decompositions = metric.decompositions.map((each) =>
    hasInteraction(each) && !each.convention ? { ...each, convention } : each,
  );
  return { ...metric, decompositions };
}

/** The checks that span entries: decompositions, their cycles, and `drill_by` columns. */
export function checkMetrics(
  metrics: readonly Metric[],
  tables: readonly SemanticTable[],
  report: ReportFault,
): void {
  const byName = groupBy(metrics, ({ name }) => [name]);
  const columnsOf = new Map(
    tables.map(({ schema, table, columns }) => [
      foldName(`${schema}.${table}`),
      new Set(columns.map(({ name }) => foldName(name))),
    ]),
  );
  let suggestions = 0;
  for (const metric of metrics) {
    for (const [index, decomposition] of metric.decompositions.entries()) {
      const at = ['decompositions', index];
      const fault = faultIn(decomposition, metric.name);
      if (fault) report(metric, [...at, fault[0]], fault[1], fault[2]);
      for (const [position, operand] of decomposition.operands.entries()) {
        if (byName.has(operand)) continue;
        const meant = suggestions++ < MOST_SUGGESTIONS && nearest(operand, byName.keys());
        const remedy = meant ? `Did you mean "${meant}"?` : 'Declare it, or remove the decomposition.';
        report(metric, [...at, 'operands', position], `"${operand}" is not a metric.`, remedy);
      }
    }
    for (const [index, { column }] of metric.drill_by.entries()) {
      const [table, name] = splitLast(column);
      if (columnsOf.get(foldName(table))?.has(foldName(name)) === false)
        report(
          metric,
          ['drill_by', index, 'column'],
          `${table} declares no column "${name}".`,
          'Add it under "tables", or correct it here.',
        );
    }
    if (new Set(metric.sensitivity.map(({ name }) => name)).size < metric.sensitivity.length)
      report(metric, ['sensitivity'], 'Two entries have one name.', 'Rename one.');
  }
  checkCycles(byName, report);
}

function faultIn(decomposition: Decomposition, parent: string): Fault | null {
  const { operator, operands, convention, convention_operand } = decomposition;
  const binary = operator === 'ratio' || operator === 'difference';
  if (operands.length < 2 || (binary && operands.length > 2))
    return [
      'operands',
      `A ${operator} cannot have ${operands.length} operands.`,
      `Give ${binary ? 'exactly' : 'at least'} two.`,
    ];
  if (operands.includes(parent))
    return ['operands', `"${parent}" is its own operand.`, 'Name other metrics.'];
  if (convention && !hasInteraction(decomposition))
    return [
      'convention',
      `A ${operator} has no interaction term for a convention to place.`,
      'Remove "convention".',
    ];
  if (convention === 'fold_into' && !operands.includes(convention_operand ?? ''))
    return [
      'convention_operand',
      'fold_into needs a "convention_operand" among the operands.',
      `Name one of: ${operands.join(', ')}.`,
    ];
  if (convention !== 'fold_into' && convention_operand !== null)
    return [
      'convention_operand',
      '"convention_operand" goes only with fold_into.',
      'Remove it, or set "convention: fold_into".',
    ];
  return null;
}

/** Depth first on a stack of its own, since a chain of operands can be as long as the model. */
function checkCycles(byName: ReadonlyMap<string, readonly Metric[]>, report: ReportFault): void {
  const isOpen = new Map<string, boolean>();
  const stack: { metric: Metric; operands: string[] }[] = [];
  const open = (name: string): void => {
    const metric = byName.get(name)?.[0];
    if (!metric || isOpen.has(name)) return;
    isOpen.set(name, true);
    stack.push({ metric, operands: metric.decompositions.flatMap(({ operands }) => operands) });
  };
  for (const root of byName.keys()) {
    open(root);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const { metric } = top;
      const operand = top.operands.pop();
      if (operand === undefined) {
        isOpen.set(metric.name, false);
        stack.pop();
      } else if (isOpen.get(operand) && operand !== metric.name) {
        const message = `The decompositions form a cycle: "${metric.name}" is built from "${operand}", which is built from it.`;
        report(metric, ['decompositions'], message, 'State the identity in one direction only.');
      } else open(operand);
    }
  }
}
