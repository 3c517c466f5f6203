import type { Clock } from '../../common/clock.js';
import type { Access } from '../../policy/access.js';
import { ageInDays, DEFAULT_STALE_AFTER_DAYS } from '../../semantic/staleness.js';
import { hasForeignKeys } from '../reads/foreign-keys.js';
import type { Tool } from '../tool.js';
import type { LookupContext } from './lookup-context.js';
import { lookupDomainTool } from './lookup-domain.js';
import { lookupRelationshipsTool } from './lookup-relationships.js';
import { listMetricsTool, lookupMetricTool } from './metric-tools.js';
import type { SemanticLayer } from './semantic-layer.js';
import { traceMetricImpactsTool } from './trace-metric-impacts.js';

export interface SemanticToolOptions {
  readonly layer: SemanticLayer;
  /** Decides which tools are offered. */
  readonly access: Access;
  /** Read on each call, for a catalog that changes during a session. */
  readonly currentAccess?: (() => Access | Promise<Access>) | undefined;
  readonly clock: Clock;
  readonly staleAfterDays?: number | undefined;
}

/** The semantic tools that have something to offer this caller. */
export function semanticTools(options: SemanticToolOptions): Tool[] {
  const {
    layer,
    access,
    currentAccess = () => access,
    clock,
    staleAfterDays = DEFAULT_STALE_AFTER_DAYS,
  } = options;
  const context: LookupContext = {
    view: async () => layer.viewFor(await currentAccess()),
    joins: async () => layer.joinsFor(await currentAccess()),
    isStale: (lastReviewed) => ageInDays(lastReviewed, clock.now()) > staleAfterDays,
  };
  const { metrics, domains, relationships, hasEdges } = layer.viewFor(access);
  const hasJoins =
    relationships.length > 0 || (layer.contract.semantic.source !== null && hasForeignKeys(access));
  return [
    ...(metrics.length > 0 ? [listMetricsTool, lookupMetricTool] : []),
    ...(domains.length > 0 ? [lookupDomainTool] : []),
    ...(hasJoins ? [lookupRelationshipsTool] : []),
    ...(metrics.length > 0 && hasEdges ? [traceMetricImpactsTool] : []),
  ].map((create) => create(context));
}
