// Run with: npm install --no-save @anthropic-ai/claude-agent-sdk && npx tsx examples/claude-agent-sdk.ts
import { query } from '@anthropic-ai/claude-agent-sdk';
import { sessionTools, tokenCounter } from 'countersign/claude-agent-sdk';
import { mockApi } from './shop/mock-messages-api.js';
import { openShop, question, review } from './shop/shop.js';

const env = await mockApi(); // For a real model: process.env, with ANTHROPIC_API_KEY set.

const gateway = await openShop();
const session = gateway.session({ principal: 'support' });
const countTokens = tokenCounter(session);

const messages = query({
  prompt: question,
  options: {
    env,
    systemPrompt: session.prompt,
    mcpServers: { countersign: sessionTools(session, { context: () => ({ utterance: question }) }) },
    allowedTools: ['mcp__countersign__*'],
    tools: [], // With the SDK's own shell and file tools, the agent could go around the gateway.
    settingSources: [],
  },
});

for await (const message of messages) {
  await countTokens(message);
  if (message.type === 'user') console.log(`${JSON.stringify(message.message.content)}\n`);
  if (message.type === 'result' && message.subtype === 'success') console.log(message.result);
}
await review(gateway, session);
await gateway.close();
