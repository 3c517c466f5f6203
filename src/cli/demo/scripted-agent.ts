// Plays the agent's part from a fixed script. Everything that answers it is the real gateway.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Json, JsonObject } from '../../common/json.js';
import { VERSION } from '../../common/package.js';
import { PROGRAM } from '../own-command.js';
import { resultTable } from '../result-table.js';
import { indented, step } from './narration.js';
import type { Shop } from './shop.js';

const spendingBy = (column: string): string =>
  `SELECT c.${column}, SUM(o.total) AS spent\nFROM customers c JOIN orders o ON o.customer_id = c.id\nGROUP BY c.${column} ORDER BY spent DESC`;

const CITATION = 'SELECT ship_street AS street, ship_city AS city FROM orders WHERE id = 105';

export class ScriptedAgent {
  private constructor(private readonly client: Client) {}

  static async connect({ contract, db, docket }: Shop, moreFlags: readonly string[]): Promise<ScriptedAgent> {
    const client = new Client({ name: 'scripted-agent', version: VERSION });
    const flags = [
      '--contract',
      contract,
      '--db',
      db,
      '--docket',
      docket,
      '--principal',
      'support-agent',
      ...moreFlags,
    ];
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [PROGRAM, 'mcp', ...flags] }),
    );
    return new ScriptedAgent(client);
  }

  /** Returns the id of the entry that it leaves for review. */
  async play(): Promise<string> {
    step('1. The agent asks who spends the most, by email address. The contract blocks that column.');
    await this.query(spendingBy('email'));
    step('2. It corrects the query.');
    await this.query(spendingBy('name'));
    step("3. It proposes a customer's new address and cites an order, which does not say what it claims.");
    await this.#propose('Guimarães');
    step('4. It proposes the city that the order really has.');
    const { entryId } = await this.#propose('Braga');
    if (typeof entryId !== 'string') throw new Error('The demo could not file its write.');
    return entryId;
  }

  async query(sql: string): Promise<void> {
    console.log(indented(`agent → run_query\n${indented(sql)}`));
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
        `agent → update_customer_address\n${indented(`customer 1: ${JSON.stringify(values)}\nevidence: ${CITATION}`)}`,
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
