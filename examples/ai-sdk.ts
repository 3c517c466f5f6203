// Run it twice: npx tsx examples/ai-sdk.ts [FOLDER]
// The first run proposes a write and ends. The second takes the conversation up where that one left it.
import { generateText, type ModelMessage, stepCountIs } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { sessionTools, tokenCounter } from 'countersign/ai-sdk';
import { openLastingShop } from './shop/lasting-shop.js';
import { question, review, scriptedAnswer, scriptedCalls } from './shop/shop.js';

const gateway = await openLastingShop(process.argv[2] ?? '.countersign/ai-sdk-example');
const session = gateway.session({ principal: 'support', conversationId: 'ada-moves' });

const { messages, version, waiting } = await session.conversation.rehydrate<ModelMessage>();
console.log(`Stored messages: ${messages.length}. Waiting writes: ${waiting.length}.`);
if (waiting.length > 0) await review(gateway, session);

const model = mockModel(); // For a real one: anthropic('MODEL'), from @ai-sdk/anthropic.
const utterance = messages.length === 0 ? question : 'Is it done?';
const asked: ModelMessage = { role: 'user', content: utterance };

const { steps, text, response } = await generateText({
  model,
  system: session.prompt,
  messages: [...messages, asked],
  tools: sessionTools(session),
  experimental_context: { utterance },
  onStepFinish: tokenCounter(session),
  stopWhen: stepCountIs(10),
});
await session.conversation.append([asked, ...response.messages], { ifVersion: version });

for (const { output } of steps.flatMap((step) => step.staticToolResults)) console.log(`${output.text}\n`);
console.log(text);
await gateway.close();

/** Like a real model, it knows of the earlier run only what the messages tell it. */
function mockModel(): MockLanguageModelV3 {
  let step = 0;
  return new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      const earlierTurns = prompt.slice(0, prompt.map(({ role }) => role).lastIndexOf('user'));
      const entryId = /entryId\W+([\da-f-]{36})/.exec(JSON.stringify(earlierTurns))?.[1];
      const call = (entryId ? [{ name: 'get_write_status', args: { entryId } }] : scriptedCalls)[step++];
      const toolCallId = `call-${prompt.length}`;
      return {
        content: call
          ? [{ type: 'tool-call', toolCallId, toolName: call.name, input: JSON.stringify(call.args) }]
          : [{ type: 'text', text: entryId ? 'That is where the change stands.' : scriptedAnswer }],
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
