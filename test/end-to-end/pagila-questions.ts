// Each question twice: as a model writes it, knowing of no policy, and with the caller's filter written by hand.

export interface Question {
  readonly asks: string;
  readonly sql: string;
  readonly byHand: string;
}

/** For the manager of store 1. */
export const MANAGER_QUESTIONS: Question[] = [
  {
    asks: 'How many active customers do we have?',
    sql: 'SELECT COUNT(*) AS customers, COUNT(*) FILTER (WHERE active = 1) AS active FROM customer',
    byHand:
      'SELECT COUNT(*) AS customers, COUNT(*) FILTER (WHERE active = 1) AS active FROM customer WHERE store_id = 1',
  },
  {
    asks: 'Who are our best customers, and how do I reach them?',
    sql: `SELECT c.customer_id, c.first_name, c.last_name, c.email, SUM(p.amount) AS total_spent
      FROM customer c JOIN payment p ON p.customer_id = c.customer_id
      GROUP BY c.customer_id ORDER BY total_spent DESC, c.customer_id LIMIT 10`,
    byHand: `SELECT c.customer_id, c.first_name, c.last_name,
        left(c.email, 1) || '***@' || split_part(c.email, '@', 2) AS email, SUM(p.amount) AS total_spent
      FROM customer c JOIN payment p ON p.customer_id = c.customer_id
      JOIN rental r ON r.rental_id = p.rental_id JOIN inventory i ON i.inventory_id = r.inventory_id
      WHERE c.store_id = 1 AND i.store_id = 1
      GROUP BY c.customer_id ORDER BY total_spent DESC, c.customer_id LIMIT 10`,
  },
  {
    asks: 'How did revenue change from month to month?',
    sql: `WITH monthly AS (
        SELECT DATE_TRUNC('month', payment_date)::date AS month, SUM(amount) AS revenue FROM payment GROUP BY 1)
      SELECT month, revenue, ROUND(100.0 * (revenue - LAG(revenue) OVER (ORDER BY month))
        / NULLIF(LAG(revenue) OVER (ORDER BY month), 0), 1) AS growth_pct
      FROM monthly ORDER BY month`,
    byHand: `WITH monthly AS (
        SELECT DATE_TRUNC('month', payment_date)::date AS month, SUM(amount) AS revenue
        FROM payment JOIN rental USING (rental_id) JOIN inventory USING (inventory_id) WHERE store_id = 1 GROUP BY 1)
      SELECT month, revenue, ROUND(100.0 * (revenue - LAG(revenue) OVER (ORDER BY month))
        / NULLIF(LAG(revenue) OVER (ORDER BY month), 0), 1) AS growth_pct
      FROM monthly ORDER BY month`,
  },
  {
    asks: 'Which film is rented most in each category?',
    sql: `WITH ranked AS (
        SELECT cat.name AS category, f.title, COUNT(*) AS rentals,
          ROW_NUMBER() OVER (PARTITION BY cat.name ORDER BY COUNT(*) DESC, f.title) AS place
        FROM rental r JOIN inventory i USING (inventory_id) JOIN film f USING (film_id)
        JOIN film_category fc USING (film_id) JOIN category cat USING (category_id)
        GROUP BY cat.name, f.film_id)
      SELECT category, title, rentals FROM ranked WHERE place = 1 ORDER BY category`,
    byHand: `WITH ranked AS (
        SELECT cat.name AS category, f.title, COUNT(*) AS rentals,
          ROW_NUMBER() OVER (PARTITION BY cat.name ORDER BY COUNT(*) DESC, f.title) AS place
        FROM rental r JOIN inventory i USING (inventory_id) JOIN film f USING (film_id)
        JOIN film_category fc USING (film_id) JOIN category cat USING (category_id)
        WHERE i.store_id = 1 GROUP BY cat.name, f.film_id)
      SELECT category, title, rentals FROM ranked WHERE place = 1 ORDER BY category`,
  },
  {
    asks: 'Which rentals were overdue on 1 September, and who has them?',
    sql: `SELECT r.rental_id, f.title, c.first_name || ' ' || c.last_name AS customer, a.phone,
        DATE '2022-09-01' - r.rental_date::date - f.rental_duration AS days_late
      FROM rental r JOIN inventory i ON i.inventory_id = r.inventory_id JOIN film f ON f.film_id = i.film_id
      LEFT JOIN customer c ON c.customer_id = r.customer_id LEFT JOIN address a ON a.address_id = c.address_id
      WHERE r.return_date IS NULL AND r.rental_date + f.rental_duration * INTERVAL '1 day' < '2022-09-01'
      ORDER BY days_late DESC, r.rental_id`,
    byHand: `SELECT r.rental_id, f.title, c.first_name || ' ' || c.last_name AS customer, '****' || right(a.phone, 4) AS phone,
        DATE '2022-09-01' - r.rental_date::date - f.rental_duration AS days_late
      FROM rental r JOIN inventory i ON i.inventory_id = r.inventory_id JOIN film f ON f.film_id = i.film_id
      LEFT JOIN customer c ON c.customer_id = r.customer_id AND c.store_id = 1
      LEFT JOIN address a ON a.address_id = c.address_id
      WHERE r.return_date IS NULL AND r.rental_date + f.rental_duration * INTERVAL '1 day' < '2022-09-01'
        AND i.store_id = 1
      ORDER BY days_late DESC, r.rental_id`,
  },
  {
    asks: 'How many films of each rating do we not stock?',
    sql: `SELECT f.rating, COUNT(*) AS films FROM film f
      WHERE NOT EXISTS (SELECT 1 FROM inventory i WHERE i.film_id = f.film_id) GROUP BY f.rating ORDER BY f.rating`,
    byHand: `SELECT f.rating, COUNT(*) AS films FROM film f
      WHERE NOT EXISTS (SELECT 1 FROM inventory i WHERE i.film_id = f.film_id AND i.store_id = 1)
      GROUP BY f.rating ORDER BY f.rating`,
  },
  {
    asks: 'Which days of the week are busiest, and for how long do films go out?',
    sql: `SELECT TO_CHAR(rental_date, 'FMDay') AS weekday, COUNT(*) AS rentals,
        ROUND(AVG(EXTRACT(EPOCH FROM return_date - rental_date) / 86400)::numeric, 2) AS average_days
      FROM public.rental GROUP BY weekday ORDER BY rentals DESC, weekday`,
    byHand: `SELECT TO_CHAR(rental_date, 'FMDay') AS weekday, COUNT(*) AS rentals,
        ROUND(AVG(EXTRACT(EPOCH FROM return_date - rental_date) / 86400)::numeric, 2) AS average_days
      FROM public.rental JOIN inventory USING (inventory_id) WHERE store_id = 1
      GROUP BY weekday ORDER BY rentals DESC, weekday`,
  },
  {
    asks: 'Where do our customers live?',
    sql: `SELECT co.country, COUNT(*) AS customers, ROUND(100.0 * COUNT(*) / SUM(COUNT(*)) OVER (), 1) AS pct
      FROM customer cu JOIN address a ON cu.address_id = a.address_id JOIN city ci ON a.city_id = ci.city_id
      JOIN country co ON ci.country_id = co.country_id GROUP BY co.country ORDER BY 2 DESC, 1 LIMIT 5`,
    byHand: `SELECT co.country, COUNT(*) AS customers, ROUND(100.0 * COUNT(*) / SUM(COUNT(*)) OVER (), 1) AS pct
      FROM customer cu JOIN address a ON cu.address_id = a.address_id JOIN city ci ON a.city_id = ci.city_id
      JOIN country co ON ci.country_id = co.country_id WHERE cu.store_id = 1
      GROUP BY co.country ORDER BY 2 DESC, 1 LIMIT 5`,
  },
  {
    asks: 'Who has not rented from us since 19 August?',
    sql: `SELECT customer.customer_id, first_name, last_name, MAX(rental_date) AS last_rental
      FROM customer LEFT JOIN rental ON rental.customer_id = customer.customer_id
      GROUP BY customer.customer_id HAVING MAX(rental_date) < '2022-08-19' OR MAX(rental_date) IS NULL
      ORDER BY last_rental NULLS FIRST, customer.customer_id`,
    byHand: `SELECT customer.customer_id, first_name, last_name, MAX(rental_date) AS last_rental
      FROM customer LEFT JOIN rental ON rental.customer_id = customer.customer_id
        AND rental.inventory_id IN (SELECT inventory_id FROM inventory WHERE store_id = 1)
      WHERE customer.store_id = 1
      GROUP BY customer.customer_id HAVING MAX(rental_date) < '2022-08-19' OR MAX(rental_date) IS NULL
      ORDER BY last_rental NULLS FIRST, customer.customer_id`,
  },
  {
    asks: 'What did we take on each day of the first week of March, with a running total?',
    sql: `SELECT payment_date::date AS day, SUM(amount) AS taken,
        SUM(SUM(amount)) OVER (ORDER BY payment_date::date) AS so_far
      FROM payment WHERE payment_date >= '2022-03-01' AND payment_date < '2022-03-08'
      GROUP BY payment_date::date ORDER BY day`,
    byHand: `SELECT payment_date::date AS day, SUM(amount) AS taken,
        SUM(SUM(amount)) OVER (ORDER BY payment_date::date) AS so_far
      FROM payment JOIN rental USING (rental_id) JOIN inventory USING (inventory_id)
      WHERE payment_date >= '2022-03-01' AND payment_date < '2022-03-08' AND store_id = 1
      GROUP BY payment_date::date ORDER BY day`,
  },
];

/** For customer 75. */
export const CUSTOMER_QUESTIONS: Question[] = [
  {
    asks: 'What do you have on file about me?',
    sql: 'SELECT * FROM customer',
    byHand: 'SELECT * FROM customer WHERE customer_id = 75',
  },
  {
    asks: 'Which address and phone number do you have?',
    sql: `SELECT a.address, ci.city, co.country, a.phone FROM address a
      JOIN city ci USING (city_id) JOIN country co USING (country_id)`,
    byHand: `SELECT a.address, ci.city, co.country, '****' || right(a.phone, 4) AS phone FROM address a
      JOIN city ci USING (city_id) JOIN country co USING (country_id)
      JOIN customer c USING (address_id) WHERE c.customer_id = 75`,
  },
  {
    asks: 'What do I still have to return, and by when?',
    sql: `SELECT f.title, (r.rental_date + f.rental_duration * INTERVAL '1 day')::date AS due
      FROM rental r JOIN inventory i ON r.inventory_id = i.inventory_id JOIN film f ON i.film_id = f.film_id
      WHERE r.return_date IS NULL ORDER BY due, f.title`,
    byHand: `SELECT f.title, (r.rental_date + f.rental_duration * INTERVAL '1 day')::date AS due
      FROM rental r JOIN inventory i ON r.inventory_id = i.inventory_id JOIN film f ON i.film_id = f.film_id
      WHERE r.return_date IS NULL AND r.customer_id = 75 ORDER BY due, f.title`,
  },
  {
    asks: 'How much have I spent in all?',
    sql: `SELECT c.first_name, c.last_name, COUNT(p.payment_id) AS payments, COALESCE(SUM(p.amount), 0) AS spent
      FROM customer c LEFT JOIN payment p ON p.customer_id = c.customer_id GROUP BY c.customer_id`,
    byHand: `SELECT c.first_name, c.last_name, COUNT(p.payment_id) AS payments, COALESCE(SUM(p.amount), 0) AS spent
      FROM customer c LEFT JOIN payment p ON p.customer_id = c.customer_id
      WHERE c.customer_id = 75 GROUP BY c.customer_id`,
  },
  {
    asks: 'What did I spend each month?',
    sql: `SELECT TO_CHAR(payment_date, 'YYYY-MM') AS month, SUM(amount) AS spent FROM payment
      WHERE EXTRACT(YEAR FROM payment_date) = 2022 GROUP BY 1 ORDER BY 1`,
    byHand: `SELECT TO_CHAR(payment_date, 'YYYY-MM') AS month, SUM(amount) AS spent FROM payment
      WHERE EXTRACT(YEAR FROM payment_date) = 2022 AND customer_id = 75 GROUP BY 1 ORDER BY 1`,
  },
  {
    asks: 'What are my favourite kinds of film?',
    sql: `SELECT c.name, COUNT(*) AS rentals, RANK() OVER (ORDER BY COUNT(*) DESC) AS place
      FROM rental r JOIN inventory i USING (inventory_id) JOIN film_category fc USING (film_id)
      JOIN category c USING (category_id) GROUP BY c.category_id ORDER BY place, c.name LIMIT 5`,
    byHand: `SELECT c.name, COUNT(*) AS rentals, RANK() OVER (ORDER BY COUNT(*) DESC) AS place
      FROM rental r JOIN inventory i USING (inventory_id) JOIN film_category fc USING (film_id)
      JOIN category c USING (category_id) WHERE r.customer_id = 75
      GROUP BY c.category_id ORDER BY place, c.name LIMIT 5`,
  },
  {
    asks: 'What were my last five rentals, and what did each cost?',
    sql: `SELECT r.rental_date, f.title, (SELECT SUM(p.amount) FROM payment p WHERE p.rental_id = r.rental_id) AS paid
      FROM rental r JOIN inventory i USING (inventory_id) JOIN film f USING (film_id)
      ORDER BY r.rental_date DESC, r.rental_id LIMIT 5`,
    byHand: `SELECT r.rental_date, f.title, (SELECT SUM(p.amount) FROM payment p WHERE p.rental_id = r.rental_id) AS paid
      FROM rental r JOIN inventory i USING (inventory_id) JOIN film f USING (film_id)
      WHERE r.customer_id = 75 ORDER BY r.rental_date DESC, r.rental_id LIMIT 5`,
  },
  {
    asks: 'Which dramas with trailers have I not seen?',
    sql: `WITH seen AS (SELECT DISTINCT i.film_id FROM rental r JOIN inventory i ON i.inventory_id = r.inventory_id)
      SELECT title, length FROM film
      WHERE description ILIKE '%drama%' AND 'Trailers' = ANY (special_features)
        AND film_id NOT IN (SELECT film_id FROM seen) ORDER BY title`,
    byHand: `WITH seen AS (SELECT DISTINCT i.film_id FROM rental r JOIN inventory i ON i.inventory_id = r.inventory_id
        WHERE r.customer_id = 75)
      SELECT title, length FROM film
      WHERE description ILIKE '%drama%' AND 'Trailers' = ANY (special_features)
        AND film_id NOT IN (SELECT film_id FROM seen) ORDER BY title`,
  },
  {
    asks: 'What were my longest breaks between rentals?',
    sql: `WITH gaps AS (
        SELECT rental_date::date AS day, rental_date::date - LAG(rental_date::date) OVER (ORDER BY rental_date) AS days
        FROM rental)
      SELECT day, days FROM gaps WHERE days IS NOT NULL ORDER BY days DESC, day LIMIT 3`,
    byHand: `WITH gaps AS (
        SELECT rental_date::date AS day, rental_date::date - LAG(rental_date::date) OVER (ORDER BY rental_date) AS days
        FROM rental WHERE customer_id = 75)
      SELECT day, days FROM gaps WHERE days IS NOT NULL ORDER BY days DESC, day LIMIT 3`,
  },
  {
    asks: 'Which actors have I seen most, and in what?',
    sql: `SELECT a.first_name, a.last_name, STRING_AGG(DISTINCT f.title, ', ' ORDER BY f.title) AS films
      FROM actor a JOIN film_actor fa ON fa.actor_id = a.actor_id JOIN film f ON f.film_id = fa.film_id
      JOIN inventory i ON i.film_id = f.film_id JOIN rental r ON r.inventory_id = i.inventory_id
      GROUP BY a.actor_id ORDER BY COUNT(DISTINCT f.film_id) DESC, a.actor_id LIMIT 3`,
    byHand: `SELECT a.first_name, a.last_name, STRING_AGG(DISTINCT f.title, ', ' ORDER BY f.title) AS films
      FROM actor a JOIN film_actor fa ON fa.actor_id = a.actor_id JOIN film f ON f.film_id = fa.film_id
      JOIN inventory i ON i.film_id = f.film_id JOIN rental r ON r.inventory_id = i.inventory_id
      WHERE r.customer_id = 75
      GROUP BY a.actor_id ORDER BY COUNT(DISTINCT f.film_id) DESC, a.actor_id LIMIT 3`,
  },
];
