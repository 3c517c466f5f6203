name: shop
version: 1.0
semantic:
  allowed_tables:
    - schema: main
      tables: [customer]
  rules:
    - name: hide_cards
      description: Nobody may use a card number.
      enforcement: block
      table: main.customer
      query_check:
        blocked_columns: [card_number]
resources:
  token_budget: 10000
writes:
  - name: move_customer
    description: Change a customer's city.
    table: main.customer
    operation: update
    key: [id]
    fields:
      city: { required: true }
