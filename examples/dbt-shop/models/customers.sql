SELECT * FROM (VALUES
  (1, 'Ingrid Moen', 'NO'),
  (2, 'Tomas Reis', 'PT'),
  (3, 'Marta Lobo', 'PT')
) AS customers (id, name, country)
