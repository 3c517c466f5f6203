import { Agent, RunContext, RunToolApprovalItem } from '@openai/agents';
import type { AdapterDriver } from '../../testing/conformance/adapter-driver.js';
import { gatedTools } from '../openai-agents.js';
import { definitionsOf } from './definitions.js';

export const driver: AdapterDriver = {
  name: 'openai-agents',
  build(gate, tools, onResult) {
    const built = gatedTools(gate, definitionsOf(tools), { onResult });
    const agent = new Agent({ name: 'conformance', tools: built });
    return async ({ tool: name, args, context, approvals }) => {
      const toolCall = {
        type: 'function_call',
        callId: 'call-1',
        name,
        arguments: JSON.stringify(args),
      } as const;
      const run = new RunContext(context);
      for (const approved of approvals)
        run[approved ? 'approveTool' : 'rejectTool'](new RunToolApprovalItem(toolCall, agent));
      // The SDK respells some names.
      const tool = built[tools.findIndex((each) => each.name === name)];
      return String(await tool?.invoke(run, toolCall.arguments, { toolCall }));
    };
  },
};
