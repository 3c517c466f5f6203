// The soak's database and contract. Each change set adds postings, which have no key to stop a repeat, and credits accounts.
export const SHOPS = 10;
export const ACCOUNTS = 2000;
export const ROWS_OF_A_STEP = 3;
export const QUERY_SECONDS = 2;

export const TABLES = `
  CREATE TABLE accounts (id integer PRIMARY KEY, shop integer NOT NULL, balance integer NOT NULL, card text);
  CREATE TABLE postings (id serial PRIMARY KEY, batch integer NOT NULL, line integer NOT NULL);
  INSERT INTO accounts SELECT n, n % ${SHOPS}, 0, '4111' FROM generate_series(0, ${ACCOUNTS - 1}) n;
  ANALYZE;`;

/** Each edition has a digest of its own. */
export const contractText = (edition: number): string => `name: bank
semantic:
  allowed_tables: [{ schema: public, tables: [accounts, postings] }]
  allowed_functions: [pg_sleep, repeat]
  rules:
    - name: cards
      description: No card numbers, edition ${edition}.
      enforcement: block
      table: public.accounts
      query_check: { blocked_columns: [card] }
resources: { max_query_time_seconds: ${QUERY_SECONDS} }
callers:
  attributes: { shop: { type: integer } }
access:
  rows: [{ table: public.accounts, where: "shop = :shop" }]
  shared: [public.postings]
writes:
  - name: post
    steps:
      - name: postings
        table: public.postings
        operation: create
        max_rows: ${ROWS_OF_A_STEP}
        fields: { batch: { required: true }, line: { required: true } }
      - name: credits
        table: public.accounts
        operation: update
        key: [id]
        max_rows: ${ROWS_OF_A_STEP}
        fields: { balance: { relative: true } }
`;

/** Accounts of one shop. Sets overlap, so that executors meet each other's locks. */
export const accountsOf = (batch: number, shop: number): number[] =>
  Array.from({ length: ROWS_OF_A_STEP }, (_, line) => shop + SHOPS * ((batch + line) % 20));

export const changeSet = (batch: number, shop: number) => ({
  request_id: batch,
  steps: {
    postings: { rows: accountsOf(batch, shop).map((_, line) => ({ values: { batch, line } })) },
    credits: {
      rows: accountsOf(batch, shop).map((id) => ({ key: { id }, values: { balance: { add: 1 } } })),
    },
  },
});
