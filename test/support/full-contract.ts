/** A contract for which every read tool is listed, over a table `main.orders (id, buyer, amount, placed)`. */
export const FULL_SETUP =
  'CREATE TABLE orders (id INTEGER PRIMARY KEY, buyer INTEGER, amount INTEGER, placed DATE)';

const metric = (name: string, sql_expression: string) => ({
  name,
  sql_expression,
  source_model: 'main.orders',
  time_column: 'placed',
  domains: ['sales'],
});

export const FULL_CONTRACT = {
  name: 'shop',
  semantic: {
    allowed_tables: [{ schema: 'main', tables: ['orders'] }],
    domains: [{ name: 'sales', summary: 'Sales', description: 'Sales' }],
    source: {
      type: 'yaml',
      inline: {
        metrics: [metric('revenue', 'SUM(amount)'), metric('orders', 'COUNT(*)')],
        metric_impacts: [{ from: 'orders', to: 'revenue' }],
        relationships: [{ from: 'main.orders.buyer', to: 'main.orders.id' }],
      },
    },
  },
};
