import type { ModelMessage } from 'ai';
import type { AdapterDriver } from '../../testing/conformance/adapter-driver.js';
import { gatedTools } from '../ai-sdk.js';
import { definitionsOf } from './definitions.js';

export const driver: AdapterDriver = {
  name: 'ai-sdk',
  build(gate, tools, onResult) {
    const built = gatedTools(gate, definitionsOf(tools), { onResult });
    return async ({ tool, args: input, context, approvals }) => {
      const toolCallId = 'call-1';
      const messages = approvals.flatMap((approved, index): ModelMessage[] => {
        const approvalId = `approval-${index}`;
        return [
          {
            role: 'assistant',
            content: [
              { type: 'tool-call', toolCallId, toolName: tool, input },
              { type: 'tool-approval-request', approvalId, toolCallId },
            ],
          },
          { role: 'tool', content: [{ type: 'tool-approval-response', approvalId, approved }] },
        ];
      });
      const output = await built[tool]?.execute?.(input, {
        toolCallId,
        messages,
        experimental_context: context,
      });
      const shown =
        output && 'text' in output && (await built[tool]?.toModelOutput?.({ toolCallId, input, output }));
      if (shown && (shown.type === 'text' || shown.type === 'error-text')) return shown.value;
      throw new Error(`${tool} gave the model no text.`);
    };
  },
};
