// From a request's words to a question.
import { foldName } from '../../semantic/names.js';
import type { Dataset } from '../../semantic/typed/dataset.js';
import type { DimensionName, Expression } from '../../semantic/typed/expression.js';
import type { TypedMetric } from '../../semantic/typed/metric.js';
import { ModelError } from '../../semantic/typed/model-error.js';
import {
  DATE_PARTS,
  GRAINS,
  type Grain,
  isDatePart,
  isGrain,
  METRIC_TIME,
} from '../../semantic/typed/time.js';
import type { View } from '../names/view.js';
import { invalid } from '../refusal.js';
import type { GroupByItem } from '../request.js';
import { coarsest, finest } from '../time/grains.js';
import { type Range, widened } from '../time/range.js';
import { spineWith } from '../time/spines.js';
import { conjuncts } from './conjuncts.js';
import type { Context, Group } from './context.js';
import { measuresOf } from './metric-parts.js';

export interface AskedGroup extends DimensionName {
  /** With its grain, if it had one. */
  readonly written: string;
}

export function readGroup(view: View, asked: string | GroupByItem): AskedGroup {
  const { name, grain, date_part } = typeof asked === 'string' ? ({ name: asked } as GroupByItem) : asked;
  const split = view.model.splitName(name.trim());
  const group = { ...split, name: foldName(split.name) === METRIC_TIME ? METRIC_TIME : split.name };
  const [apart, part] = [grain?.toLowerCase(), date_part?.toLowerCase()];
  if (part && !isDatePart(part))
    throw invalid(`Unknown date part for ${name}. Use one of: ${DATE_PARTS.join(', ')}.`);
  if (part && isDatePart(part))
    return { ...group, grain: null, part, written: `${group.name}__extract_${part}` };
  if (!apart || apart === group.grain) return { ...group, written: name.trim() };
  if (group.grain || group.part) throw invalid(`${name} is given two grains. Keep one.`);
  if (!isGrain(apart) && !spineWith(view, apart))
    throw invalid(`Unknown grain for ${name}. Use one of: ${GRAINS.slice(3).join(', ')}.`);
  return { ...group, grain: apart, written: `${group.name}__${apart}` };
}

export function readWhere(view: View, text: string | null | undefined): readonly Expression[] {
  if (!text?.trim()) return [];
  try {
    return conjuncts(view.model.parseWhere(text, (name) => view.metric(name)));
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    throw invalid(`where cannot be read: ${error.message}.`);
  }
}

/** The finest grain at which every one of the metrics has a time. */
const grainShared = (metrics: readonly TypedMetric[]): Grain | null =>
  coarsest(
    metrics.flatMap((metric) =>
      [...measuresOf(metric), ...(metric.kind === 'conversion' ? [metric.conversion.measure] : [])].map(
        ({ time }) => time?.dimension.grain ?? null,
      ),
    ),
  );

export const defaultGrainOf = (metrics: readonly TypedMetric[]): Grain =>
  coarsest([grainShared(metrics), ...metrics.map(({ defaultGrain }) => defaultGrain ?? 'day')]) ?? 'day';

/** With its grain settled, and the name of its column. `roots` are where the metrics start from. */
export function settle(
  { names, defaultGrain }: Context,
  group: AskedGroup,
  roots: readonly Dataset[],
): Group & { column: string } {
  const { name, part, written } = group;
  const reached = name === METRIC_TIME ? [] : roots.map((root) => names.dimension(name, root));
  const own =
    name === METRIC_TIME
      ? defaultGrain
      : coarsest(reached.map(({ dimension }) => (dimension.kind === 'time' ? dimension.grain : null)));
  const grain = part ? null : (group.grain ?? own);
  if (name.includes('.')) return { name, grain, part, column: written };
  const suffix = part ? `__extract_${part}` : grain ? `__${grain}` : '';
  return { name, grain, part, column: (reached[0]?.fullName ?? name) + suffix };
}

export function widen(
  range: Range | null,
  groups: readonly Group[],
  metrics: readonly TypedMetric[],
): Range | null {
  const asked = groups.map(({ name, grain }) =>
    name === METRIC_TIME && grain && isGrain(grain) ? grain : null,
  );
  const grain = finest(asked) ?? grainShared(metrics);
  return range && grain ? widened(range, grain) : range;
}
