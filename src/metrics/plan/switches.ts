// A switch is a dimension that no row holds. A request is answered once for each value that it asks for.
import type { Dataset, Dimension } from '../../semantic/typed/dataset.js';
import type { Expression } from '../../semantic/typed/expression.js';
import type { SwitchMetric, TypedMetric } from '../../semantic/typed/metric.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { METRIC_LIMITS, tooLarge } from '../limits.js';
import { listed } from '../names/offers.js';
import { MetricRefusal, unsupported } from '../refusal.js';
import { item, select, union } from '../tree/nodes.js';
import { Source } from '../tree/source.js';
import type { Answer } from './combine.js';
import { type Context, groupKey, type Question } from './context.js';

type Setting = ReadonlyMap<Dimension, string>;
type SwitchNamed = (name: string) => Dimension | undefined;

function unset({ dataset, name, values = [] }: Dimension): MetricRefusal {
  const whole = `${dataset.name}.${name}`;
  const message = `The answer depends on the switch ${whole}, which is one of: ${listed(values)}. Add it to group_by, or set it in where: ${whole} = '${values[0]}'.`;
  return new MetricRefusal('invalid-request', message, values);
}

export function settingOf(setting: Setting, dimension: Dimension): string {
  const value = setting.get(dimension);
  if (value === undefined) throw unset(dimension);
  return value;
}

export function caseOf({ name, dimension, cases }: SwitchMetric, setting: Setting): TypedMetric {
  const chosen = settingOf(setting, dimension);
  const found = cases.find(({ value }) => value === chosen || value === null);
  if (!found) throw unsupported(`The metric ${name} has no case for ${chosen}.`);
  return found.metric;
}

/** The switch and its value, if the filter is `switch = 'value'` or `switch IN ('value')`. */
function setBy({ tree, references }: Expression, switchNamed: SwitchNamed): [Dimension, string] | null {
  let sides: readonly Expr[] = [];
  if (tree.kind === 'binary' && tree.operator === '=') sides = [tree.left, tree.right];
  if (tree.kind === 'in' && !tree.negated && tree.list.length === 1) sides = [tree.operand, ...tree.list];
  const [subject, value] = ['column', 'literal'].map((kind) => sides.find((side) => side.kind === kind));
  const reference = subject?.kind === 'column' ? references.get(subject) : undefined;
  const dimension = reference?.kind === 'dimension' && switchNamed(reference.name);
  if (!dimension || value?.kind !== 'literal') return null;
  if (!dimension.values?.includes(value.value)) throw unset(dimension);
  return [dimension, value.value];
}

function settingsOf({ groups, where }: Question, switchNamed: SwitchNamed): Setting[] {
  let settings = [new Map(where.map((filter) => setBy(filter, switchNamed)).filter((set) => set !== null))];
  for (const { name } of groups) {
    const dimension = switchNamed(name);
    if (!dimension || settings[0]?.has(dimension)) continue;
    const values = [...new Set(dimension.values)];
    if (settings.length * values.length > METRIC_LIMITS.settings)
      throw tooLarge(`The switches in group_by have over ${METRIC_LIMITS.settings} combinations of values.`);
    settings = settings.flatMap((setting) => values.map((value) => new Map(setting).set(dimension, value)));
  }
  return settings;
}

/** The rows that `answer` gives under each setting, together. `roots` are where the metrics start from. */
export function forEachSetting(
  { view, steps, setting }: Context,
  question: Question,
  roots: readonly Dataset[],
  answer: () => Answer,
): Answer {
  const switchNamed: SwitchNamed = (name) =>
    view.model
      .findDimension(name, roots[0] ?? null)
      .find((found) => found.dimension.values && view.visibility.seesDimension(found))?.dimension;
  const answers = settingsOf(question, switchNamed).map((each) => {
    for (const [dimension, value] of each) setting.set(dimension, value);
    return answer();
  });
  const first = answers[0] as Answer;
  if (answers.length === 1) return first;
  const arms = answers.map(({ source: { from, where }, groups, values }) =>
    select({ items: [...groups, ...values].map((value, at) => item(value, groupKey(at))), from, where }),
  );
  const all = steps.next('settings', union(arms, true));
  const columns = [...first.groups, ...first.values].map((_, at) => all.column(groupKey(at)));
  const count = first.groups.length;
  return { source: new Source(all), groups: columns.slice(0, count), values: columns.slice(count) };
}
