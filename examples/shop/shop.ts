// What the examples share: a small shop, the calls that their mock models make, and a reviewer.
import { fileURLToPath } from 'node:url';
import { type Gateway, openGateway, type Session } from 'countersign';

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

export const contract = beside('contract.yml');
export const setup = beside('setup.sql');

export function openShop(): Promise<Gateway> {
  return openGateway({
    contract,
    db: 'duckdb::memory:',
    setup,
    docket: 'memory:',
  });
}

export const question = 'Ada has moved to Oslo. Please update her record.';

/** A read that the contract refuses, one that it allows, and a write. */
export const scriptedCalls = [
  { name: 'run_query', args: { sql: "SELECT id, card_number FROM customer WHERE name = 'Ada'" } },
  { name: 'run_query', args: { sql: "SELECT id, city FROM customer WHERE name = 'Ada'" } },
  { name: 'move_customer', args: { key: { id: 1 }, values: { city: 'Oslo' }, reason: 'Ada has moved.' } },
];

export const scriptedAnswer = 'The change is waiting for approval.';

/** Stands in for a person: approves what the agent proposed, and shows the result. */
export async function review(gateway: Gateway, session: Session): Promise<void> {
  console.log(`Tokens left: ${(await session.remaining()).tokens_remaining}`);
  const reviewer = { role: 'reviewer', name: 'grace', tenant: session.tenant } as const;
  const { items } = await gateway.reviews.list(reviewer, { status: 'pending' });
  for (const { entryId, fields, hash } of items) {
    for (const { name, before, after, grade } of fields)
      console.log(`To review: ${name} from ${before} to ${after} (${grade})`);
    await gateway.reviews.decide(reviewer, entryId, { decision: 'approve', hash });
    const { data } = await session.call('get_write_status', { entryId, wait_seconds: 50 });
    console.log(`Approved, and ${data?.execution}.`);
  }
}
