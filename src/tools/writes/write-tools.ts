import { z } from 'zod';
import type { JsonObject } from '../../common/json.js';
import type { Access } from '../../policy/access.js';
import type { WriteCaller } from '../../writes/context.js';
import type { BoundWrite } from '../../writes/declarations/bound-write.js';
import type { Writes } from '../../writes/open-writes.js';
import { WriteRefusal } from '../../writes/write-refusal.js';
import type { WriteStatus } from '../../writes/write-status.js';
import { defineTool, refuse } from '../define-tool.js';
import type { Tool, ToolResult } from '../tool.js';
import { actionOf, inputSchemaOf, LONGEST_REASON } from './input-schema.js';
import { NOTHING_NEW, statusText } from './status-text.js';
import { mendSteps, writeInput } from './write-input.js';

/** Below the minute after which MCP clients give up on a call. */
const LONGEST_WAIT_SECONDS = 50;

const entryId = z.string().trim().toLowerCase().max(100).describe('As a write tool returned it.');

const statusInput = z.strictObject({
  entryId,
  wait_seconds: z
    .number()
    .min(0)
    .optional()
    .describe(`Wait this long for the decision and the outcome, up to ${LONGEST_WAIT_SECONDS}.`),
});

const withdrawInput = z.strictObject({
  entryId,
  reason: z.string().trim().min(1).max(LONGEST_REASON).describe('Why it is no longer wanted.'),
});

const schemas = new WeakMap<Access, Map<BoundWrite, JsonObject>>();

function schemaFor(write: BoundWrite, access: Access): JsonObject {
  const known = schemas.get(access) ?? new Map<BoundWrite, JsonObject>();
  const schema = known.get(write) ?? inputSchemaOf(write, access);
  schemas.set(access, known.set(write, schema));
  return schema;
}

async function orRefusal(work: () => Promise<ToolResult>): Promise<ToolResult> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof WriteRefusal)) throw error;
    const heading = error.kind === 'blocked' ? 'BLOCKED' : 'ERROR';
    return refuse(error.kind, error.code, `${heading} — ${error.code}: ${error.message}`, error.detail);
  }
}

function report(
  writes: Writes,
  { caller: { tenant } }: WriteCaller,
  status: WriteStatus,
  lead = '',
  more: JsonObject = {},
): ToolResult {
  const reviewUrl = status.status === 'pending' ? writes.reviewUrl(status.entryId) : null;
  const facts = { ...status, ...more, ...(reviewUrl !== null && { reviewUrl }) };
  const ofTenant = tenant === 'default' ? '' : ` --tenant ${JSON.stringify(tenant)}`;
  const message =
    lead + statusText(status, reviewUrl ?? `countersign docket show ${status.entryId}${ofTenant}`);
  // Some clients show a model the structured result in place of the text.
  return { text: `${message}\n${JSON.stringify(facts)}`, data: { ...facts, message } };
}

function declaredTool(writes: Writes, write: BoundWrite, agent: WriteCaller): Tool {
  const { name, description, standing_orders: orders, only_if: onlyIf } = write.declaration;
  const needsPerson = write.steps.some(
    ({ declaration }) => declaration.operation === 'delete' && !declaration.optional,
  );
  const approver = orders.length > 0 && !needsPerson ? 'a person or a Standing Order' : 'a person';
  const together =
    write.steps.length > 1 ? ', all or nothing' : onlyIf === undefined ? '' : `, only if ${onlyIf}`;
  return defineTool({
    name,
    description: [
      description,
      `Proposes to ${write.steps.map(actionOf).join(', then ')}${together}. Nothing changes until ${approver} approves it.`,
    ]
      .filter(Boolean)
      .join('\n'),
    readOnly: false,
    input: writeInput,
    shown: schemaFor(write, writes.accessOf(agent.caller)),
    run: ({ reason, request_id: requestId, steps, ...own }, { utterance, signal, numbersMayBeRounded }) =>
      orRefusal(async () => {
        const filing = await writes.propose(name, agent, {
          ...own,
          steps: mendSteps(steps),
          reason: reason ?? undefined,
          requestId: String(requestId ?? '') || undefined,
          utterance,
          numbersMayBeRounded,
          signal,
        });
        const { status, created, warnings } = filing;
        const lead = created ? 'Filed. ' : NOTHING_NEW;
        const result = report(writes, agent, status, lead, {
          replayed: !created,
          ...(warnings.length > 0 && { warnings }),
        });
        const reviewUrl = created && status.status === 'pending' ? writes.reviewUrl(status.entryId) : null;
        return reviewUrl === null ? result : { ...result, reviewUrl };
      }),
  });
}

/** Each declared write that the caller may use, with the two tools that follow one up. None decides. */
export function writeTools(writes: Writes, agent: WriteCaller): Tool[] {
  const declared = writes.declaredFor(agent.caller);
  if (declared.length === 0 && !writes.isRetired) return [];
  return [
    ...declared.map((write) => declaredTool(writes, write, agent)),
    defineTool({
      name: 'get_write_status',
      description:
        'Tells what became of a write that you proposed: the decision, any corrections, and whether it ran.',
      readOnly: true,
      input: statusInput,
      run: ({ entryId, wait_seconds: seconds }, { signal }) =>
        orRefusal(async () => {
          const waitMs = seconds === undefined ? undefined : Math.min(seconds, LONGEST_WAIT_SECONDS) * 1000;
          return report(writes, agent, await writes.status(entryId, agent, { waitMs, signal }));
        }),
    }),
    defineTool({
      name: 'withdraw_write',
      description: 'Takes back a write that you proposed and that is still waiting for review.',
      readOnly: false,
      input: withdrawInput,
      run: ({ entryId, reason }) =>
        orRefusal(async () => report(writes, agent, await writes.withdraw(entryId, agent, reason))),
    }),
  ];
}
