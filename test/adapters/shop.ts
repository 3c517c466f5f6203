import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { ToolDefinition } from '../../src/adapters/ai-sdk.js';
import { createGate, type GateOptions, MemoryDocket, type TurnContext } from '../../src/gate/index.js';
import { openGateway, parseContract } from '../../src/index.js';
import { scratchFolder } from '../support/scratch.js';

const SETUP = `
  CREATE TABLE customer (id INTEGER PRIMARY KEY, name TEXT, city TEXT, card TEXT);
  INSERT INTO customer VALUES (1, 'Ada', 'Paris', '4111'), (2, 'Bob', 'Rome', '5500');
  CREATE TABLE wage (amount INTEGER);`;

const CONTRACT = `
name: shop
semantic:
  allowed_tables: [{ schema: main, tables: [customer, wage] }]
  rules:
    - name: hide_cards
      description: No cards.
      enforcement: block
      table: main.customer
      allowed_principals: [support]
      query_check: { blocked_columns: [card] }
    - name: few_wages
      description: One row at most.
      enforcement: block
      table: main.wage
      result_check: { max_rows: 1 }
resources: { token_budget: 1000, max_retries: 3 }
writes:
  - { name: move, table: main.customer, operation: update, key: [id], fields: { city: {} } }
`;

export async function openShop() {
  const folder = scratchFolder();
  const setup = join(folder, 'setup.sql');
  writeFileSync(setup, SETUP);
  const docket = `sqlite:${join(folder, 'docket.sqlite')}`;
  const gateway = await openGateway({
    contract: await parseContract(CONTRACT),
    db: 'duckdb::memory:',
    setup,
    docket,
  });
  return { gateway, docket };
}

export const turnSaying = (utterance: string | null): TurnContext => ({
  tenantId: 'acme',
  conversationId: 'c-1',
  channel: 'chat',
  principal: null,
  turn: { utterance, messageId: 'm-1', at: '2026-03-01T00:00:00.000Z' },
});

/** A gate, and a host's write tool that counts the runs of its own function. */
export function ticketDesk(options: Partial<GateOptions> = {}) {
  const gate = createGate({
    docket: new MemoryDocket(),
    authorization: { mayDecide: () => true },
    inference: { infer: () => ({ priority: { value: 'High', confidence: 0.9 } }) },
    ...options,
  });
  const ran: unknown[] = [];
  const openTicket: ToolDefinition<{ priority: string }> = {
    name: 'open_ticket',
    description: 'Open a ticket.',
    inputSchema: z.object({ priority: z.string() }),
    writeCapable: true,
    operation: () => ({ kind: 'create', entityType: 'Ticket', entityId: null, fields: ['priority'] }),
    schema: { entityType: 'Ticket', fields: [{ name: 'priority', kind: 'text' }] },
    execute: (args) => ran.push(args),
  };
  return { gate, openTicket, ran };
}
