import type { JsonObject } from '../../common/json.js';
import type { GateOptions } from '../../gate/gate.js';
import type { HostTool } from '../../gate/host-tools/host-tool.js';
import type { Proposal } from '../../gate/requests.js';
import { chainOf } from '../../protocol/provenance.js';
import type { FileStep, GivenGate, GivenTool } from './fixture.js';

/** Ports that only repeat what the fixture gives them. */
export function scriptedPorts(given: GivenGate): Omit<GateOptions, 'docket'> {
  const { authorization, riskScorer } = given;
  return {
    defaultTtlMs: given.defaultTtlMs,
    sessions: given.sessions,
    authorization: {
      mayDecide({ id }) {
        if (authorization.throws) throw new Error('The authorization port is scripted to throw.');
        return authorization.allow.includes('*') || authorization.allow.includes(id);
      },
    },
    inference: { infer: () => given.inference ?? {} },
    projection: {
      previousValues: ({ entityType, entityId }) => given.entities?.[`${entityType}/${entityId}`] ?? null,
    },
    interceptors: given.interceptors?.map(({ fields }) => ({ resolve: () => fields })),
    policies: given.policies?.map(({ verdict, defaultTtlMs, ...policy }) => ({
      ...policy,
      defaultTtlMs: defaultTtlMs ?? undefined,
      evaluate: () => verdict,
    })),
    riskScorer: typeof riskScorer === 'number' ? { score: () => riskScorer } : undefined,
  };
}

export function scriptedTool(given: GivenTool, execute: () => unknown): HostTool<JsonObject> {
  const { entityType, entityId } = given;
  return {
    name: given.name,
    writeCapable: given.writeCapable ?? true,
    executedBy: given.executedBy,
    hostedMcp: given.hostedMcp,
    operationLabel: given.operationLabel,
    schema: { entityType, fields: given.fields },
    operation: (args) =>
      typeof entityId === 'string'
        ? { kind: 'update', entityType, entityId, fields: Object.keys(args) }
        : { kind: 'create', entityType, entityId: null, fields: Object.keys(args) },
    ...(given.omitExecute ? {} : { execute }),
  };
}

export function scriptedProposal(step: FileStep, at: string): Proposal {
  return {
    toolName: step.toolName,
    operation: step.operation,
    args: step.args,
    operationLabel: step.operationLabel ?? undefined,
    schema: step.schema ? { entityType: step.operation.entityType, fields: step.schema } : undefined,
    fields: step.preparedFields?.map(({ provenance, ...field }) => ({
      ...field,
      provenance: provenance && chainOf({ ...provenance, at }),
    })),
  };
}
