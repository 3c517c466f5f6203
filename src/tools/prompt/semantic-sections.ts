import { dump } from 'js-yaml';
import { groupBy } from '../../common/collections.js';
import type { JoinEnd } from '../../semantic/model.js';
import { writeJoinEnd } from '../../semantic/names.js';
import type { PromptView } from './prompt-view.js';
import { element, escapeText, hint, inline, section } from './xml.js';

const MOST_SUMMARISED = 100;

const USE_DEFINITIONS =
  'Compute a metric with query_metrics, by the names that list_dimensions gives, and ask explain_change why it moved. For SQL of your own, call lookup_metric first. Never invent a formula.';

export function meaningSection({ domains, metrics }: PromptView, mostMetrics: number): string[] {
  if (domains.length > 0) {
    const listed = domains
      .slice(0, MOST_SUMMARISED)
      .map(({ name, summary, metricCount }) =>
        element('domain', '', { name, summary, metric_count: metricCount || null }),
      );
    const omitted =
      domains.length > listed.length ? ` ${domains.length - listed.length} more are not listed here.` : '';
    const advice = `Call lookup_domain for a domain's meaning.${omitted}${metrics.length > 0 ? ` ${USE_DEFINITIONS}` : ''}`;
    return section('available_domains', [...listed, hint(advice)]);
  }
  if (metrics.length === 0) return [];
  if (metrics.length > mostMetrics)
    return section('available_metrics', [
      element('count', String(metrics.length)),
      hint(`Their names and descriptions are not listed here: call list_metrics. ${USE_DEFINITIONS}`),
    ]);
  const listed = metrics.map(({ name, description }) => element('metric', inline(description), { name }));
  return section('available_metrics', [...listed, hint(USE_DEFINITIONS)]);
}

export function relationshipSection({ relationships }: PromptView, most: number): string[] {
  if (relationships.length <= most) {
    const end = (name: string, columns: JoinEnd): string =>
      element(name, inline([writeJoinEnd(columns)].flat().join(', ')));
    const listed = relationships.map(({ from, to, type, preferred, description, requiredFilter }) => {
      const filter = requiredFilter ? element('required_filter', inline(requiredFilter)) : '';
      return element('relationship', end('from', from) + end('to', to) + filter, {
        type,
        preferred,
        description,
      });
    });
    return section('table_relationships', listed);
  }
  const byTable = [...groupBy(relationships, ({ from, to }) => [from.table, to.table])];
  const busiest = byTable.sort(([, a], [, b]) => b.length - a.length).slice(0, MOST_SUMMARISED);
  const omitted =
    byTable.length > busiest.length
      ? `, nor are ${byTable.length - busiest.length} tables with fewer joins`
      : '';
  return section('table_relationships', [
    ...busiest
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, { length }]) => element('table', '', { name, join_count: length })),
    hint(
      `The keys and required filters of the ${relationships.length} joins are not listed here${omitted}. Call lookup_relationships before you join.`,
    ),
  ]);
}

export function extraSections({ extras }: PromptView): string[] {
  return extras.flatMap(({ name, value }) =>
    section(name.replace(/[^\p{L}\p{N}_-]/gu, '_'), [escapeText(dump(value, { lineWidth: -1 }).trimEnd())]),
  );
}
