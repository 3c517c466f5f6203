import type { AdapterDriver } from '../../testing/conformance/adapter-driver.js';
import { gatedTools } from '../langchain.js';
import { definitionsOf } from './definitions.js';

export const driver: AdapterDriver = {
  name: 'langchain',
  build(gate, tools, onResult) {
    const built = gatedTools(gate, definitionsOf(tools), { onResult });
    return async ({ tool: name, args, context, approvals }) => {
      // LangChain's approvals resume a graph and leave no message, so they go in the state that a tool is shown.
      const decisions = approvals.map((approved) => ({ type: approved ? 'approve' : 'reject' }));
      const config = { context, state: { messages: [], decisions } };
      const tool = built.find((each) => each.name === name);
      return (await tool?.invoke({ type: 'tool_call', id: 'call-1', name, args }, config))?.text;
    };
  },
};
