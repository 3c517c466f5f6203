/** A contract that uses nearly every key. */
export const EVERY_KEY = `
name: shop
version: 2.0
x-team: data
semantic:
  source:
    type: yaml
    inline:
      metrics: [{ name: revenue, sql_expression: SUM(total), tier: north_star }]
      relationships: [{ from: [main.line.a, main.line.b], to: [main.order.a, main.order.b] }]
      hints: { scale: 5.0, tiny: 1.0e-5, big: 9007199254740993, at: 2026-05-15 10:00:00 }
  allowed_tables:
    - { schema: main, tables: [Invoice, Refund], description: Café 😀, preferred: true, blocked_principals: [eve] }
  forbidden_operations: [DROP]
  allowed_functions: [my_rate]
  rules:
    - name: tenant
      description: Own rows only.
      enforcement: block
      table: main.Invoice
      query_check:
        required_filter_values: { column: tenant, values_by_principal: { ann: [a, 1, 1.0, 0.10000000000000000001] } }
    - { name: sane, description: No debts., enforcement: warn, result_check: { column: Total, min_value: 0 } }
  domains: [{ name: sales, summary: Sales., description: All sales., last_reviewed: 2026-05-15 }]
resources: { cost_limit_usd: 5, max_query_time_seconds: 0.00001, max_retries: 3 }
temporal: { max_duration_seconds: 300 }
success_criteria: [{ name: right }]
writes:
  - name: refund_invoice
    description: Refund an invoice.
    table: main.Refund
    operation: create
    allowed_principals: [support]
    fields:
      InvoiceId: { required: true }
      Reason:
      Amount:
        currency: usd
        evidence_from: [main.Invoice.Total]
        source: { column: main.Invoice.Total, match: { InvoiceId: invoiceid } }
    review: { reviewers: [lead, finance], approvals: 2, expires_in: 90 minutes }
    execute_within: 120m
    max_pending: 5
    standing_orders:
      - id: small
        version: 1
        when: { amount: { min: 0.01, max: 12345678901234567.89 }, Reason: [late, NO, true] }
        once_per: [INVOICEID]
        max_per_day: 20
  - { name: drop_refund, table: main.Refund, operation: delete, key: [Id], cascade: true }
labels:
  main.Customer: [FirstName, LastName]
`;
