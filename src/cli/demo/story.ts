import { step } from './narration.js';
import { ScriptedAgent } from './scripted-agent.js';
import type { Shop } from './shop.js';

/** An entry that the story leaves for review, and the query that shows its effect. */
export interface Filed {
  readonly entryId: string;
  readonly check: string;
}

const spendingWith = (column: string): string =>
  `SELECT c.name, c.${column}, SUM(o.total) AS spent\nFROM customers c JOIN orders o ON o.customer_id = c.id\nGROUP BY c.id ORDER BY spent DESC`;

const CITATION = 'SELECT ship_street AS street, ship_city AS city FROM orders WHERE id = 105';
const CLEAN_UP =
  "SELECT id, replace(postal_code, ' ', '-') AS postal_code\nFROM customers WHERE postal_code LIKE '% %'";
const BASKET = [
  { product_id: 1, quantity: 2 },
  { product_id: 2, quantity: 6 },
];

function proposeAddress(agent: ScriptedAgent, city: string): Promise<string | null> {
  const values = { street: 'Rua do Souto 7', city, postal_code: '4700-329' };
  const reason = 'Inês wrote that she has moved. Her latest order went to the new address.';
  return agent.propose(
    'update_customer_address',
    { key: { id: 1 }, values, evidence: [CITATION], reason },
    `customer 1: ${JSON.stringify(values)}\nevidence: ${CITATION}`,
  );
}

function proposeOrder(agent: ScriptedAgent): Promise<string | null> {
  const steps = {
    order: { values: { customer_id: 3, total: '44.50' } },
    lines: { rows: BASKET.map((values) => ({ values })) },
    stock: {
      rows: BASKET.map((line) => ({
        key: { id: line.product_id },
        values: { stock: { add: -line.quantity } },
      })),
    },
  };
  const shown = Object.entries(steps).map(([name, input]) => `${name}: ${JSON.stringify(input)}`);
  return agent.propose(
    'place_order',
    { steps, reason: 'Marta ordered by phone.', request_id: 'call-2291' },
    shown.join('\n'),
  );
}

function filed(entryId: string | null, check: string): Filed {
  if (entryId === null) throw new Error('The demo could not file its write.');
  return { entryId, check };
}

export async function* playStory(agent: ScriptedAgent, shop: Shop): AsyncGenerator<Filed> {
  step("1. The north store's agent asks who spends the most, with their emails. That column is blocked.");
  await agent.query(spendingWith('email'));
  step('2. It asks for phones instead. It wrote no filter, and gets its own customers, with phones masked.');
  await agent.query(spendingWith('phone'));
  step("3. The south store's agent sends the same SQL, and gets its own rows.");
  const south = await ScriptedAgent.connect(shop, 'south', ['--docket', 'memory:', '--no-inbox']);
  await south.query(spendingWith('phone')).finally(() => south.close());

  step('4. The first agent proposes a new address and cites an order, which does not say what it claims.');
  await proposeAddress(agent, 'Guimarães');
  step('5. It proposes the city that the order really has.');
  yield filed(
    await proposeAddress(agent, 'Braga'),
    'SELECT name, street, city, postal_code FROM customers WHERE id = 1',
  );

  step("6. It cleans up its store's postal codes from a query. No row passes through the agent.");
  const cleanUp = { from_query: CLEAN_UP, reason: 'An import left a space where the dash belongs.' };
  yield filed(
    await agent.propose('fix_postal_codes', cleanUp, `from_query: ${CLEAN_UP}`),
    "SELECT COUNT(*) AS customers, SUM(postal_code LIKE '% %') AS misspelt FROM customers",
  );

  step('7. It places an order with its lines, and takes the goods from stock: three tables, one card.');
  yield filed(
    await proposeOrder(agent),
    'SELECT p.name, l.quantity, p.stock FROM order_lines l JOIN products p ON p.id = l.product_id ORDER BY p.id',
  );
}
