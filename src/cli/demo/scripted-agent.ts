// Plays the agent's part from a fixed script. Everything that answers it is the real gateway.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Json, JsonObject } from '../../common/json.js';
import { VERSION } from '../../common/package.js';
import { PROGRAM } from '../own-command.js';
import { resultTable } from '../result-table.js';
import { indented } from './narration.js';
import type { Shop } from './shop.js';

export class ScriptedAgent {
  private constructor(
    private readonly client: Client,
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
    return new ScriptedAgent(client, name);
  }

  async query(sql: string): Promise<void> {
    console.log(indented(`${this.name} → run_query\n${indented(sql)}`));
    const { text, data } = await this.#call('run_query', { sql });
    const shown = data.rows ? resultTable(data.columns as string[], data.rows as Json[][]) : text;
    console.log(indented(`gateway →\n${indented(shown)}`));
  }

  /** `shown` stands for the input. Returns the entry's id, or null if the gateway refused. */
  async propose(write: string, input: JsonObject, shown: string): Promise<string | null> {
    console.log(indented(`${this.name} → ${write}\n${indented(shown)}`));
    const { text, data } = await this.#call(write, input);
    console.log(indented(`gateway →\n${indented(text)}`));
    return typeof data.entryId === 'string' ? data.entryId : null;
  }

  /** Waits up to `seconds` for the write to be settled. Returns the gateway's words once it is. */
  async outcome(entryId: string, seconds: number): Promise<string | null> {
    const { text, data } = await this.#call('get_write_status', { entryId, wait_seconds: seconds });
    return data.status === 'pending' || data.execution === 'unexecuted' ? null : text;
  }

  close(): Promise<void> {
    return this.client.close();
  }

  async #call(name: string, input: JsonObject): Promise<{ text: string; data: JsonObject }> {
    const { content, structuredContent } = await this.client.callTool({ name, arguments: input });
    const lines = content.flatMap((part) => (part.type === 'text' ? part.text.split('\n') : []));
    // The lines of JSON repeat, for a model, what the sentences say.
    const text = lines.filter((line) => !/^(Remaining: )?\{/.test(line)).join('\n');
    return { text, data: (structuredContent ?? {}) as JsonObject };
  }
}
