import { findInbox } from '../../server/inbox/find-inbox.js';
import { signInLink } from '../../server/links.js';
import { openStorage } from '../../stores/open-storage.js';
import type { Storage } from '../../stores/storage.js';
import { createReviews } from '../../writes/review/reviews.js';
import { renderCard } from '../docket/card.js';
import { firstRowsOf } from '../docket/show.js';
import { ownCommand } from '../own-command.js';
import { untilStopped } from '../until-stopped.js';
import { indented, step } from './narration.js';
import { ScriptedAgent } from './scripted-agent.js';
import { openShop, type Shop } from './shop.js';
import { type Filed, playStory } from './story.js';

export interface DemoFlags {
  readonly once?: boolean;
  readonly dir?: string;
}

const REVIEWER = { role: 'reviewer', name: 'you', tenant: 'default' } as const;
const DAY_MS = 86_400_000;

export async function runDemo({ once = false, dir }: DemoFlags): Promise<void> {
  const shop = await openShop(dir);
  console.log(`A small shop and its contract are in ${shop.folder}`);
  console.log(
    'The agents are scripted: no model is called. They talk to the real gateway through an MCP client.',
  );
  const storage = await openStorage(shop.docket);
  try {
    const agent = await ScriptedAgent.connect(shop, 'north', [
      '--docket',
      shop.docket,
      ...(once ? ['--no-inbox'] : []),
    ]);
    try {
      await tellStory(agent, shop, storage, once);
    } finally {
      await agent.close();
    }
  } finally {
    await storage.close();
  }
}

async function tellStory(agent: ScriptedAgent, shop: Shop, storage: Storage, once: boolean): Promise<void> {
  const reviews = createReviews({ storage });
  const waiting: Filed[] = [];
  for await (const filed of playStory(agent, shop)) {
    const view = await reviews.get(REVIEWER, filed.entryId);
    step('A reviewer sees this card.');
    console.log(indented(renderCard(view, { firstRows: await firstRowsOf(reviews, REVIEWER, view) })));
    if (view.status === 'pending') waiting.push(filed);
    else await showOutcome(agent, filed, await settled(agent, filed));
  }
  if (!waiting[0]) return;

  const { token } = await storage.tokens.create({ ...REVIEWER, ttlMs: DAY_MS });
  const origin = once ? null : await findInbox(storage.inboxes);
  step('8. You are the reviewer. To approve:');
  if (origin) {
    const link = await signInLink(storage.signIns, origin, REVIEWER, waiting[0].entryId);
    console.log(`Open this link, which signs you in once:\n\n${indented(link)}\n\nOr run:\n`);
  }
  for (const { entryId } of waiting)
    console.log(
      indented(ownCommand('docket', 'approve', entryId, '--token', token, '--docket', shop.docket)),
    );
  if (once) {
    console.log(`\nAn approved write runs once a gateway is up. To see it run:\n`);
    console.log(indented(ownCommand('demo', '--once', '--dir', shop.folder)));
    return;
  }
  console.log('\nWaiting for your decision. Press Ctrl+C to stop.');
  const stopped = untilStopped();
  // They may be decided in any order, and are told one at a time.
  let told = Promise.resolve();
  const following = waiting.map(async (filed) => {
    const outcome = await settled(agent, filed);
    told = told.then(() => showOutcome(agent, filed, outcome));
    await told;
  });
  // Ctrl+C also reaches the gateway, which fails the calls that are waiting on it.
  await Promise.race([stopped, Promise.all(following).then(() => stopped)]);
}

async function settled(agent: ScriptedAgent, { entryId }: Filed): Promise<string> {
  let outcome: string | null = null;
  while (outcome === null) outcome = await agent.outcome(entryId, 30);
  return outcome;
}

async function showOutcome(agent: ScriptedAgent, { check }: Filed, outcome: string): Promise<void> {
  step('The agent asks what became of it, and reads the result.');
  console.log(indented(`${agent.name} → get_write_status\ngateway →\n${indented(outcome)}`));
  await agent.query(check);
}
