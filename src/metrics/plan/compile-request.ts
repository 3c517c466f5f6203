import { unique } from '../../common/collections.js';
import type { TypedMetric } from '../../semantic/typed/metric.js';
import { METRIC_TIME } from '../../semantic/typed/time.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { tooLarge } from '../limits.js';
import { chooseRoot } from '../names/choose-root.js';
import { Names } from '../names/names.js';
import type { View } from '../names/view.js';
import { invalid } from '../refusal.js';
import type { CompiledMetrics, MetricRequest } from '../request.js';
import { readRange, writeRange } from '../time/range.js';
import type { Times } from '../time/times.js';
import type { Forms } from '../tree/forms.js';
import { item, select } from '../tree/nodes.js';
import { Steps } from '../tree/steps.js';
import { answer } from './combine.js';
import { type Context, groupKey } from './context.js';
import { distinctValues, namesIn } from './distinct-values.js';
import { measuresOf } from './metric-parts.js';
import { extremesOf, type Output, output } from './output.js';
import { defaultGrainOf, readGroup, readWhere, settle, widen } from './read-request.js';
import { forEachSetting } from './switches.js';

export interface Workshop {
  readonly view: View;
  readonly forms: Forms;
  readonly times: Times;
}

/** Metrics in the filters of metrics in filters. */
const DEEPEST = 8;

/** `metrics` are those that the request names, by the names that it gives them. */
export function compileRequest(
  workshop: Workshop,
  request: MetricRequest,
  named: ReadonlyMap<string, TypedMetric>,
): CompiledMetrics {
  const { view, times } = workshop;
  const metrics = [...named.values()];
  const via = request.via ?? [];
  const asked = (request.group_by ?? []).map((group) => readGroup(view, group));
  if (metrics.length + asked.length === 0)
    throw invalid('Name at least one metric, or one dimension in group_by.');
  if (request.min_max_only && metrics.length > 0)
    throw invalid('min_max_only is for a request with no metrics.');
  const context = newContext(workshop, metrics, via);
  const where = readWhere(view, request.where);

  let roots = unique(metrics.flatMap(measuresOf).map(({ dataset }) => dataset));
  if (metrics.length === 0) {
    const wanted = unique(namesIn({ groups: asked, where }).map(({ name }) => name)).filter(
      (name) => name !== METRIC_TIME,
    );
    roots = wanted.length > 0 ? [chooseRoot(view, wanted, via)] : [];
  }
  const settled = asked.map((group) => ({ ...settle(context, group, roots), written: group.written }));
  const groups = settled.filter(
    ({ column }, at) => settled.findIndex((other) => other.column === column) === at,
  );
  const range = readRange(request.time_range, times.zone);
  const question = { groups, where, range: request.exact_range ? range : widen(range, groups, metrics) };
  const found = forEachSetting(context, question, roots, () =>
    metrics.length > 0
      ? answer(context, metrics, question)
      : distinctValues(context, roots[0] ?? null, question),
  );
  context.names.refuseUnknownVia();
  if (workshop.forms.answers.sortsBeforeGrouping && groups.some(({ grain, part }) => grain || part))
    context.steps.materializeLast();

  const columns: Output[] = [
    ...groups.map(
      ({ column, name, written }, at): Output => ({
        name: column,
        kind: 'dimension',
        value: found.groups[at] as Expr,
        aliases: [written, name],
      }),
    ),
    ...[...named].map(
      ([name, metric], at): Output => ({
        name,
        kind: 'metric',
        value: found.values[at] as Expr,
        aliases: [metric.name],
      }),
    ),
  ];
  const outputs = request.min_max_only ? extremesOf(columns) : columns;
  return {
    query: context.steps.finish(output(context, found.source, outputs, request)),
    columns: outputs.map(({ name, kind }) => ({ name, kind })),
    timeZone: times.zone.name,
    timeRange: question.range && writeRange(question.range),
    notes: [...context.names.notes, ...context.notes],
  };
}

function newContext(workshop: Workshop, metrics: readonly TypedMetric[], via: readonly string[]): Context {
  const steps = new Steps(workshop.forms.answers.mostCtes);
  const shared = new Map<string, string>();
  let depth = 0;
  const context: Context = {
    ...workshop,
    steps,
    names: new Names(workshop.view, via),
    notes: new Set(),
    defaultGrain: defaultGrainOf(metrics),
    setting: new Map(),
    shared(purpose, add) {
      const key = JSON.stringify([purpose, ...context.setting.values()]);
      const name = shared.get(key) ?? add();
      shared.set(key, name);
      return name;
    },
    metricBy(metric, by) {
      if (++depth > DEEPEST)
        throw tooLarge(`Metrics name others in their filters more than ${DEEPEST} deep.`);
      const { source, groups, values } = answer(context, [metric], { groups: by, where: [], range: null });
      depth--;
      const items = [...groups.map((group, at) => item(group, groupKey(at))), item(values[0] as Expr, 'v')];
      return steps.add('metric', select({ items, from: source.from, where: source.where }));
    },
  };
  return context;
}
