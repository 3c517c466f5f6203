import { messageOf } from '../../common/setup-error.js';
import { errorType } from '../../common/span.js';
import type { TurnContext } from '../../protocol/context.js';
import type { UncoveredCategory } from '../../protocol/entry.js';
import { Refusal } from '../../protocol/refusal.js';
import type { Gate } from '../gate.js';
import { checkTurnContext } from '../input/context.js';
import { checkJson } from '../input/json.js';
import { isName } from '../input/values.js';
import { beginCall, type Wiring } from '../wiring.js';
import type { GatedTool, HostTool, ToolResult } from './host-tool.js';

const NEEDS_PROJECTION = 'updates, so the gate needs a projection port';

const miswired = ({ name }: Pick<HostTool, 'name'>, fault: string): Refusal =>
  new Refusal('wireup-invalid', `The tool "${name}" ${fault}.`);

export function checkTool<Args>(wiring: Wiring, tool: HostTool<Args>): void {
  if (!isName(tool.name)) throw miswired(tool, 'needs a name');
  if (tool.writeCapable === false) {
    if (!tool.execute) throw miswired(tool, 'reads, so it needs an execute');
    return;
  }
  const category = uncoveredCategory(tool);
  if (category && !wiring.uncovered.has(tool.name)) {
    beginCall(wiring).emit('coverage.refused', {
      'gen_ai.tool.name': tool.name,
      'coverage.category': category,
      phase: 'wire-up',
    });
    const message = `The gate cannot stand in front of the write tool "${tool.name}" (${category}). Remove it, or call declareUncovered to have its proposals filed blocked.`;
    throw new Refusal('coverage-refused', message, { category, toolName: tool.name });
  }
  if (!tool.operation) throw miswired(tool, 'writes, so it needs an operation');
  if (!tool.schema) throw miswired(tool, 'writes, so it needs a schema');
  if (!wiring.authorization) throw miswired(tool, 'writes, so the gate needs an authorization port');
  if (tool.operationKind === 'update' && wiring.projection.length === 0)
    throw miswired(tool, NEEDS_PROJECTION);
}

function uncoveredCategory<Args>(tool: HostTool<Args>): UncoveredCategory | null {
  if (!tool.execute) return 'no-execute';
  if (tool.executedBy === 'provider') return 'provider-executed';
  return tool.hostedMcp ? 'hosted-mcp' : null;
}

export function wrap<Args>(
  wiring: Wiring,
  file: Gate['file'],
  tool: HostTool<Args>,
  ctx: TurnContext,
): GatedTool<Args> {
  checkTool(wiring, tool);
  checkTurnContext(ctx);

  async function read(args: Args): Promise<ToolResult> {
    try {
      return { kind: 'read', result: (await tool.execute?.(args, ctx)) ?? null };
    } catch (error) {
      beginCall(wiring).emit('countersign.tool.failed', {
        'gen_ai.tool.name': tool.name,
        'error.type': errorType(error),
      });
      return { kind: 'error', code: 'tool-error', message: messageOf(error) };
    }
  }

  async function propose(given: Args): Promise<ToolResult> {
    try {
      const args: unknown = given ?? null;
      checkJson(args, 'args', 'valueLength');
      const operation = tool.operation?.(given);
      if (!operation) throw miswired(tool, 'writes, but proposed no operation');
      if (operation.kind === 'update' && wiring.projection.length === 0)
        throw miswired(tool, NEEDS_PROJECTION);
      const { name: toolName, schema, operationLabel } = tool;
      const { entry, card } = await file({ toolName, operation, args, schema, operationLabel }, ctx);
      return { kind: 'write', entryId: entry.entryId, status: entry.status, card };
    } catch (error) {
      if (error instanceof Refusal) return { kind: 'error', code: error.code, message: error.message };
      throw error;
    }
  }

  return { name: tool.name, execute: tool.writeCapable === false ? read : propose };
}
