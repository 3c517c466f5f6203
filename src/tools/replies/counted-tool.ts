import type { Budget } from '../../reads/budget.js';
import type { Tool } from '../tool.js';
import { estimateTokens } from './estimate-tokens.js';

/** An MCP client reports no tokens, so each reply to one is counted, once: a model reads its text or its data. */
export function counted(tool: Tool, budget: Budget, onError: (error: unknown) => void): Tool {
  return {
    ...tool,
    async call(input, context) {
      const result = await tool.call(input, context);
      if (context?.overMcp) await budget.charge({ tokens: estimateTokens(result.text) }).catch(onError);
      return result;
    },
  };
}
