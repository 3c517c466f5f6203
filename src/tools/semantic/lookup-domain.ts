import { z } from 'zod';
import { whenSet } from '../../common/collections.js';
import { FuzzyIndex } from '../../common/fuzzy/fuzzy-index.js';
import { answer, defineTool } from '../define-tool.js';
import type { Tool } from '../tool.js';
import {
  candidates,
  domainNotFound,
  type LookupContext,
  MOST_LISTED,
  ownersAndFreshness,
} from './lookup-context.js';

const MOST_CANDIDATES = 3;

const input = z.object({ name: z.string() });

export function lookupDomainTool(context: LookupContext): Tool {
  return defineTool({
    name: 'lookup_domain',
    description: "Get a business domain's meaning, metrics and tables.",
    readOnly: true,
    input,
    async run({ name: query }) {
      const { domains, metricsByDomain } = await context.view();
      const domain = domains.find(({ name }) => name === query);
      if (!domain) {
        const similar = new FuzzyIndex(domains, ({ name }) => name).search(query, MOST_CANDIDATES);
        if (similar.length === 0)
          return domainNotFound(
            query,
            domains.map(({ name }) => name),
          );
        return candidates(
          query,
          similar.map(({ item: { name, summary } }) => ({
            name,
            summary,
            metric_count: metricsByDomain.get(name)?.length ?? 0,
          })),
        );
      }
      const { name, summary, description, tables } = domain;
      const metrics = metricsByDomain.get(name) ?? [];
      return answer({
        name,
        summary,
        description,
        metrics: metrics.slice(0, MOST_LISTED).map(({ name, description }) => ({ name, description })),
        ...whenSet({ tables: tables.slice(0, MOST_LISTED) }),
        ...ownersAndFreshness(domain, context),
        ...(Math.max(metrics.length, tables.length) > MOST_LISTED && {
          note: `It has ${metrics.length} metrics and ${tables.length} tables; at most ${MOST_LISTED} of each are shown. Search with list_metrics or list_tables.`,
        }),
      });
    },
  });
}
