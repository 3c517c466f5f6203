name: pagila-sets
semantic:
  allowed_tables:
    - schema: public
      tables:
        [
          actor,
          address,
          category,
          city,
          customer,
          film,
          film_actor,
          film_category,
          inventory,
          language,
          payment,
          rental,
          staff,
          store,
        ]

writes:
  - name: rent_film
    description: Rent a copy of a film to a customer, and take the payment.
    steps:
      - name: rental
        table: public.rental
        operation: create
        key: [rental_id]
        fields:
          inventory_id: { required: true }
          customer_id: { required: true }
          staff_id: { required: true }
          rental_date: { now: true }
      - name: payment
        table: public.payment
        operation: create
        fields:
          rental_id: { from: rental.rental_id }
          customer_id: { from: rental.customer_id }
          staff_id: { from: rental.staff_id }
          amount: { required: true, min: 0 }
          payment_date: { now: true }

  - name: return_film
    table: public.rental
    operation: update
    key: [rental_id]
    only_if: "return_date IS NULL"
    fields:
      return_date: { now: true }

  - name: add_film
    steps:
      - name: film
        table: public.film
        operation: create
        key: [film_id]
        fields:
          title: { required: true }
          release_year: {}
          language_id: { required: true }
          rating: {}
          special_features: {}
          fulltext: { generated: true }
      - name: actors
        table: public.film_actor
        operation: create
        max_rows: 30
        fields:
          film_id: { from: film.film_id }
          actor_id: { required: true }
      - name: category
        table: public.film_category
        operation: create
        fields:
          film_id: { from: film.film_id }
          category_id: { required: true }

  - name: add_customer
    steps:
      - name: address
        table: public.address
        operation: create
        key: [address_id]
        fields: { address: {}, district: {}, city_id: {}, phone: {} }
      - name: customer
        table: public.customer
        operation: create
        key: [customer_id]
        fields:
          first_name: {}
          last_name: {}
          store_id: {}
          address_id: { from: address.address_id }
          active: { fixed: 1 }

  - name: move_customer
    table: public.customer
    operation: update
    key: [customer_id]
    fields:
      store_id: { required: true }

  - name: correct_emails
    table: public.customer
    operation: update
    key: [customer_id]
    max_rows: 500
    fields:
      email: { required: true, pattern: '\S+@\S+' }
