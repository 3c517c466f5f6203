// Run with: npx tsx examples/langchain.ts
import { fakeModel } from '@langchain/core/testing';
import { sessionTools, tokenCounter } from 'countersign/langchain';
import { AIMessage, createAgent, ToolMessage } from 'langchain';
import { openShop, question, review, scriptedAnswer, scriptedCalls } from './shop/shop.js';

const model = mockModel(); // For a real one: 'anthropic:MODEL', with @langchain/anthropic installed.

const gateway = await openShop();
const session = gateway.session({ principal: 'support' });

const agent = createAgent({ model, systemPrompt: session.prompt, tools: sessionTools(session) });
const { messages } = await agent.invoke(
  { messages: [{ role: 'user', content: question }] },
  { context: { utterance: question }, callbacks: [tokenCounter(session)] },
);

for (const message of messages) if (ToolMessage.isInstance(message)) console.log(`${message.text}\n`);
console.log(messages.at(-1)?.text);
await review(gateway, session);
await gateway.close();

function mockModel(): ReturnType<typeof fakeModel> {
  const usage_metadata = { input_tokens: 80, output_tokens: 20, total_tokens: 100 };
  const mock = fakeModel();
  for (const [index, call] of scriptedCalls.entries())
    mock.respond(
      new AIMessage({ content: '', tool_calls: [{ ...call, id: `call-${index}` }], usage_metadata }),
    );
  return mock.respond(new AIMessage({ content: scriptedAnswer, usage_metadata }));
}
