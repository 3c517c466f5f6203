// Run with: npx tsx examples/openai-agents.ts
import { Agent, run, setTracingDisabled, Usage } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { sessionTools, tokenCounter, unknownCalls } from 'countersign/openai-agents';
import { openShop, question, review, scriptedAnswer, scriptedCalls } from './shop/shop.js';

const model = mockModel(); // For a real one: its name, with OPENAI_API_KEY set.

setTracingDisabled(true); // Traces go to OpenAI, with the rows that tools return.
const gateway = await openShop();
const session = gateway.session({ principal: 'support' });

const agent = new Agent({
  name: 'Support',
  model,
  instructions: session.prompt,
  tools: sessionTools(session),
  outputGuardrails: [tokenCounter(session)],
});
const { newItems, finalOutput } = await run(agent, question, {
  context: { utterance: question },
  ...unknownCalls(session),
});

for (const item of newItems) if (item.type === 'tool_call_output_item') console.log(`${item.output}\n`);
console.log(finalOutput);
await review(gateway, session);
await gateway.close();

function mockModel(): ScriptedModel {
  const calls = scriptedCalls.map(({ name, args }, index) =>
    functionCall(name, args, { callId: `call-${index}` }),
  );
  return new ScriptedModel(
    [...calls, assistantMessage(scriptedAnswer)].map((item) => ({
      output: [item],
      usage: new Usage({ inputTokens: 80, outputTokens: 20, totalTokens: 100 }),
    })),
  );
}
