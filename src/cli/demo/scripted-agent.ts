// Plays the agent's part from a fixed script. Everything that answers it is the real gateway.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Json, JsonObject } from '../../common/json.js';
import { VERSION } from '../../common/package.js';
import { PROGRAM } from '../own-command.js';
import { resultTable } from '../result-table.js';
import { indented, step } from './narration.js';
import type { Shop } from './shop.js';

const spendingWith = (column: string): string =>
  `SELECT c.name, c.${column}, SUM(o.total) AS spent\nFROM customers c JOIN orders o ON o.customer_id = c.id\nGROUP BY c.id ORDER BY spent DESC`;

const CITATION = 'SELECT ship_street AS street, ship_city AS city FROM orders WHERE id = 105';

export class ScriptedAgent {
  private constructor(
    private readonly client: Client,
    private readonly shop: Shop,
    readonly name: string,
  ) {}

  /** The support agent of one store. */
  static async connect(shop: Shop, store: string, moreFlags: readonly string[]): Promise<ScriptedAgent> {
    const name = `${store}-agent`;
    const client = new Client({ name: 'scripted-agent', version: VERSION });
    const caller = ['--principal', name, '--role', 'support', '--attribute', `store=${store}`];
    const flags = ['--contract', shop.contract, '--db', shop.db, ...caller, ...moreFlags];
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [PROGRAM, 'mcp', ...flags] }),
    );
    return new ScriptedAgent(client, shop, name);
  }

  /** Returns the id of the entry that it leaves for review. */
  async play(): Promise<string> {
    step("1. The north store's agent asks who spends the most, with their emails. That column is blocked.");
    await this.query(spendingWith('email'));
    step(
      '2. It asks for phones instead. It wrote no filter, and gets its own customers, with phones masked.',
    );
    await this.query(spendingWith('phone'));
    step("3. The south store's agent sends the same SQL, and gets its own rows.");
    const south = await ScriptedAgent.connect(this.shop, 'south', ['--docket', 'memory:', '--no-inbox']);
    await south.query(spendingWith('phone')).finally(() => south.close());
    step('4. The first agent proposes a new address and cites an order, which does not say what it claims.');
    await this.#propose('Guimarães');
    step('5. It proposes the city that the order really has.');
    const { entryId } = await this.#propose('Braga');
    if (typeof entryId !== 'string') throw new Error('The demo could not file its write.');
    return entryId;
  }

  async query(sql: string): Promise<void> {
    console.log(indented(`${this.name} → run_query\n${indented(sql)}`));
    const { text, data } = await this.#call('run_query', { sql });
    const shown = data.rows ? resultTable(data.columns as string[], data.rows as Json[][]) : text;
    console.log(indented(`gateway →\n${indented(shown)}`));
  }

  /** Waits up to `seconds` for the write to be settled. Returns the gateway's words once it is. */
  async outcome(entryId: string, seconds: number): Promise<string | null> {
    const { text, data } = await this.#call('get_write_status', { entryId, wait_seconds: seconds });
    return data.status === 'pending' || data.execution === 'unexecuted' ? null : text;
  }

  close(): Promise<void> {
    return this.client.close();
  }

  async #propose(city: string): Promise<JsonObject> {
    const values = { street: 'Rua do Souto 7', city, postal_code: '4700-329' };
    const reason = 'Inês wrote that she has moved. Her latest order went to the new address.';
    console.log(
      indented(
        `${this.name} → update_customer_address\n${indented(`customer 1: ${JSON.stringify(values)}\nevidence: ${CITATION}`)}`,
      ),
    );
    const { text, data } = await this.#call('update_customer_address', {
      key: { id: 1 },
      values,
      evidence: [CITATION],
      reason,
    });
    console.log(indented(`gateway →\n${indented(text)}`));
    return data;
  }

  async #call(name: string, input: JsonObject): Promise<{ text: string; data: JsonObject }> {
    const { content, structuredContent } = await this.client.callTool({ name, arguments: input });
    const lines = content.flatMap((part) => (part.type === 'text' ? part.text.split('\n') : []));
    // The lines of JSON repeat, for a model, what the sentences say.
    const text = lines.filter((line) => !/^(Remaining: )?\{/.test(line)).join('\n');
    return { text, data: (structuredContent ?? {}) as JsonObject };
  }
}
