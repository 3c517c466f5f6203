models:
  - name: days
    time_spine: { standard_granularity_column: day }
    columns:
      - { name: day, granularity: day }

semantic_models:
  - name: customers
    model: ref('customers')
    entities:
      - { name: customer, type: primary, expr: id }
    dimensions:
      - { name: country, type: categorical }

  - name: orders
    model: ref('orders')
    defaults: { agg_time_dimension: placed_on }
    entities:
      - { name: sale, type: primary, expr: id }
      - { name: customer, type: foreign, expr: customer_id }
    dimensions:
      - { name: status, type: categorical }
      - { name: placed_on, type: time, type_params: { time_granularity: day } }
    measures:
      - { name: order_total, agg: sum, expr: total }

metrics:
  - name: revenue
    label: Revenue
    description: The value of paid orders.
    type: simple
    type_params: { measure: order_total }
    filter: "{{ Dimension('sale__status') }} = 'paid'"
