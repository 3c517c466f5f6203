// Run with: npx tsx examples/ai-sdk.ts
import { generateText, stepCountIs } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { sessionTools, tokenCounter } from 'countersign/ai-sdk';
import { openShop, question, review, scriptedAnswer, scriptedCalls } from './shop/shop.js';

const model = mockModel(); // For a real one: anthropic('MODEL'), from @ai-sdk/anthropic.

const gateway = await openShop();
const session = gateway.session({ principal: 'support' });

const { steps, text } = await generateText({
  model,
  system: session.prompt,
  prompt: question,
  tools: sessionTools(session),
  experimental_context: { utterance: question },
  onStepFinish: tokenCounter(session),
  stopWhen: stepCountIs(10),
});

for (const { output } of steps.flatMap((step) => step.staticToolResults)) console.log(`${output.text}\n`);
console.log(text);
await review(gateway, session);
await gateway.close();

function mockModel(): MockLanguageModelV3 {
  const calls = [...scriptedCalls];
  return new MockLanguageModelV3({
    async doGenerate() {
      const call = calls.shift();
      const toolCallId = `call-${calls.length}`;
      return {
        content: call
          ? [{ type: 'tool-call', toolCallId, toolName: call.name, input: JSON.stringify(call.args) }]
          : [{ type: 'text', text: scriptedAnswer }],
        finishReason: { unified: call ? 'tool-calls' : 'stop', raw: undefined },
        usage: {
          inputTokens: { total: 80, noCache: 80, cacheRead: 0, cacheWrite: 0 },
          outputTokens: { total: 20, text: 20, reasoning: 0 },
        },
        warnings: [],
      };
    },
  });
}
