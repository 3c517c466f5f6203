// A scripted stand-in for a model. It starts the MCP server named on its command line, and answers each
// question twice. Like a model, it falls back on a formula of its own when a lookup fails.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const REPEATS = 2;

const QUERIES = {
  'What is our revenue?': (revenue) => `SELECT ${revenue} FROM shop.orders`,
  'What is our revenue in each country?': (revenue) =>
    `SELECT c.country, ${revenue} FROM shop.orders o JOIN shop.customers c ON c.id = o.customer_id GROUP BY 1`,
  'What was our revenue in each month?': (revenue) =>
    `SELECT date_trunc('month', placed_on), ${revenue} FROM shop.orders GROUP BY 1 ORDER BY 1`,
};

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: 'scripted-agent', version: '1' });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));

const call = async (name, input) =>
  (await client.callTool({ name, arguments: input })).structuredContent ?? {};

for (let repeat = 0; repeat < REPEATS; repeat++) {
  for (const [question, queryFor] of Object.entries(QUERIES)) {
    await call('start_question', { question });
    const metric = await call('lookup_metric', { metric_name: 'revenue' });
    const { columns, rows } = await call('run_query', {
      sql: queryFor(metric.sql_expression ?? 'SUM(total)'),
    });
    if (rows) await call('submit_answer', columns.length === 1 ? { answer: rows[0][0] } : { columns, rows });
  }
}
await client.close();
