// Across a to-many join, a row counts once in each group that it reaches. The rows are added up before that
// join, by all that is needed after it; then each such sum is kept once for each group.
import { copyTree } from '../../semantic/typed/expression.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { walkExpression } from '../../sql/syntax/walk.js';
import { MetricRefusal, unsupported } from '../refusal.js';
import { Source } from '../tree/source.js';
import { condense, type Flow, keyOf, needsEveryRow, only, project } from './flow.js';
import type { Rows } from './rows.js';

/** `name` is that of a metric which a repeated row would make wrong, if there is one. */
export function countOnce(rows: Rows, flow: Flow, name: string | null): Flow {
  const join = rows.places.find(({ repeatedBy }) => repeatedBy)?.repeatedBy;
  if (!join || name === null) return flow;
  const { context, root } = rows;
  const { key } = root.dataset;
  const crossing = `the join of ${join.from.name} to ${join.to.name}, which repeats rows`;
  if (key.length === 0 || (needsEveryRow(flow) && !key.every((part) => context.view.visibility.sees(part)))) {
    const message = `The metric ${name} would cross ${crossing}, and ${root.dataset.name} has no key by which to count each row once. Declare its primary key, or leave out the dimensions beyond that join.`;
    throw new MetricRefusal('no-key', message);
  }

  const near = new Source(flow.source.first);
  const farAliases = new Set<string>();
  const isFar = (expr: Expr | null): boolean => reads(expr, farAliases);
  const farJoins = flow.source.joins.filter((each) => {
    if (each.repeats || isFar(each.on)) farAliases.add(each.use.alias);
    else near.joins.push(each);
    return farAliases.has(each.use.alias);
  });
  if (flow.tallies.some(({ inputs }) => inputs.some(isFar)))
    throw unsupported(
      `The metric ${name} adds up values from both sides of ${crossing}. Define it on ${join.to.name}.`,
    );
  near.where.push(...flow.source.where.filter((each) => !isFar(each)));
  const farWhere = flow.source.where.filter(isFar);
  const farKeys = [...flow.keys].filter(([, expr]) => isFar(expr));

  if (farKeys.length > 0)
    context.notes.add(
      `A row of ${root.dataset.name} counts once in each group that it reaches, so the groups may add up to more than the total.`,
    );

  const keys = new Map([...flow.keys].filter(([, expr]) => !isFar(expr)));
  const nearAliases = new Set([near.first, ...near.joins.map(({ use }) => use)].map(({ alias }) => alias));
  const carried = new Map<string, string>();
  for (const expr of [...farJoins.map(({ on }) => on), ...farWhere, ...farKeys.map(([, each]) => each)])
    walkExpression(expr, (node) => {
      const column = columnAmong(node, nearAliases);
      if (!column || carried.has(column)) return undefined;
      keys.set(`n${carried.size}`, node);
      carried.set(column, `n${carried.size}`);
    });
  for (const [position, part] of needsEveryRow(flow) ? key.entries() : []) {
    context.view.masks.refuse(part, `The key of ${root.dataset.name}`, true);
    keys.set(`k${position}`, rows.value(part));
  }

  const sums = condense(context, 'rows', { source: near, keys, tallies: flow.tallies });
  const lifted = <Tree extends Expr | null>(tree: Tree): Tree =>
    copyTree(tree, (node) => {
      const column = carried.get(columnAmong(node, nearAliases) ?? '');
      return column ? keyOf(sums, column) : undefined;
    });
  for (const each of farJoins) sums.source.join(each.type, each.use, lifted(each.on));
  sums.source.where.push(...farWhere.map(lifted));
  const reached = new Map([...sums.keys, ...farKeys.map(([each, expr]) => [each, lifted(expr)] as const)]);
  const once = project(context, 'once', { ...sums, keys: reached }, true);
  return { ...once, keys: only(once.keys, [...flow.keys.keys()]) };
}

function columnAmong(node: Expr, aliases: ReadonlySet<string>): string | null {
  const isAmong = node.kind === 'column' && node.parts.length > 1 && aliases.has(node.parts[0]?.name ?? '');
  return isAmong ? node.parts.map(({ key }) => key).join('\0') : null;
}

function reads(expr: Expr | null, aliases: ReadonlySet<string>): boolean {
  let found = false;
  walkExpression(expr, (node) => {
    found ||= columnAmong(node, aliases) !== null;
    return !found;
  });
  return found;
}
