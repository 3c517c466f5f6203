name: pagila
semantic:
  allowed_tables:
    - schema: public
      tables: ["*"]
    # No wildcard opens a view, so these are named.
    - schema: public
      tables: [customer_list, staff_list, sales_by_store, sales_by_film_category, rental_by_category]

callers:
  attributes:
    store_ids: { type: integer, list: true }
    customer_id: { type: integer }

access:
  rows:
    - { table: public.customer, roles: [manager], where: "store_id IN (:store_ids)" }
    - { table: public.inventory, roles: [manager], where: "store_id IN (:store_ids)" }
    - { table: public.staff, roles: [manager], where: "store_id IN (:store_ids)" }
    - { table: public.rental, roles: [manager], through: { inventory_id: public.inventory.inventory_id } }

    - { table: public.customer, roles: [customer], where: "customer_id = :customer_id" }
    - { table: public.inventory, roles: [customer], where: "TRUE" }
    - { table: public.rental, roles: [customer], through: { customer_id: public.customer.customer_id } }

    - { table: public.payment, through: { rental_id: public.rental.rental_id } }
    - { table: public.address, through: { address_id: public.customer.address_id } }
  shared:
    - public.actor
    - public.category
    - public.city
    - public.country
    - public.film
    - public.film_actor
    - public.film_category
    - public.language
    - public.store
  masks:
    - { column: public.customer.email, mask: email, except_roles: [customer] }
    - { column: public.address.phone, mask: last4 }
    - { column: public.staff.password, mask: nullify }

writes:
  - name: correct_payment
    description: Charge a rental at its film's rate.
    table: public.payment
    operation: update
    key: [payment_date, payment_id]
    allowed_roles: [manager]
    fields:
      amount: { required: true, evidence_from: [public.film.rental_rate], require_evidence: true }
