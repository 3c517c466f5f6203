name: pagila
semantic:
  allowed_tables:
    - schema: public
      tables: ["*"]
  source:
    type: yaml
    inline:
      metrics:
        - name: revenue
          description: What customers paid.
          source_model: public.payment
          sql_expression: SUM(amount)
          time_column: payment_date
          decompositions:
            - { operator: product, operands: [payments, average_payment], convention: split_evenly }
        - name: payments
          source_model: public.payment
          sql_expression: COUNT(*)
          time_column: payment_date
        - name: average_payment
          source_model: public.payment
          sql_expression: AVG(amount)
          time_column: payment_date
      relationships:
        - { from: public.payment.rental_id, to: public.rental.rental_id }
        - { from: public.payment.staff_id, to: public.staff.staff_id }
        - { from: public.payment.customer_id, to: public.customer.customer_id }
        - { from: public.rental.inventory_id, to: public.inventory.inventory_id }
        - { from: public.inventory.film_id, to: public.film.film_id }
        - { from: public.inventory.store_id, to: public.store.store_id }
        - { from: public.staff.store_id, to: public.store.store_id }
        - { from: public.customer.store_id, to: public.store.store_id }
        - { from: public.film_category.film_id, to: public.film.film_id }
        - { from: public.film_category.category_id, to: public.category.category_id }
