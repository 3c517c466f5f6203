version: "1.0"
name: tea-shop

semantic:
  source: { type: yaml, path: semantic.yml }
  allowed_tables:
    - schema: shop
      tables: [customers, orders]
  rules:
    - name: no_contact_details
      description: Email addresses stay private.
      enforcement: block
      table: shop.customers
      query_check: { blocked_columns: [email] }
    - name: own_store
      description: A store's manager sees only that store's orders.
      enforcement: block
      table: shop.orders
      allowed_principals: [lisbon-manager]
      query_check:
        required_filter_values:
          column: store
          values_by_principal: { lisbon-manager: [lisbon] }

resources:
  max_retries: 3
  max_query_time_seconds: 10
