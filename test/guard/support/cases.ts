// One case a line: the verdict, the engines (d, s, p, m, or * for all), and the query.
// `ok` passes with and without a catalog, and `live` needs one. Any other verdict is the code of the refusal.
const ACME = "tenant = 'acme'";
const ME = `(SELECT tenant AS org FROM people WHERE ${ACME} AND id = 1) me`;

export const FILTER_CASES = `
ok * SELECT id FROM orders WHERE 'acme' = tenant
ok * SELECT id FROM orders WHERE NOT (tenant <> 'acme' OR amount < 15)
ok * SELECT id FROM orders WHERE (${ACME} AND id = 1) OR (${ACME} AND id = 2)
ok * SELECT id FROM orders WHERE (${ACME}) IS TRUE
ok * SELECT id, n FROM (SELECT id, tenant, RANK() OVER (PARTITION BY tenant ORDER BY amount) AS n FROM orders) r WHERE ${ACME}
ok * SELECT id, n, m FROM (SELECT id, tenant, SUM(amount) OVER w AS n, COUNT(*) OVER (PARTITION BY status, tenant) AS m FROM orders WINDOW w AS (PARTITION BY tenant)) r WHERE ${ACME}
ok * SELECT n FROM (SELECT tenant, RANK() OVER (PARTITION BY tenant ORDER BY SUM(amount)) AS n FROM orders GROUP BY tenant, status) r WHERE ${ACME}
ok d SELECT id FROM (SELECT id, tenant FROM orders QUALIFY RANK() OVER (PARTITION BY tenant ORDER BY amount) = 1) r WHERE ${ACME}
missing-filter * SELECT id, n FROM (SELECT id, tenant, RANK() OVER (PARTITION BY status ORDER BY amount) AS n FROM orders) r WHERE ${ACME}
missing-filter * SELECT n, m FROM (SELECT tenant, COUNT(*) OVER (PARTITION BY tenant) AS n, COUNT(*) OVER () AS m FROM orders) r WHERE ${ACME}
missing-filter * SELECT n FROM (SELECT tenant, COUNT(*) OVER w AS n FROM orders WINDOW v AS (PARTITION BY tenant), w AS (ORDER BY id)) r WHERE ${ACME}
missing-filter * SELECT n FROM (SELECT tenant, COUNT(*) OVER (PARTITION BY LOWER(tenant)) AS n FROM orders) r WHERE ${ACME}
missing-filter * SELECT n FROM (SELECT tenant, COUNT(*) OVER (PARTITION BY tenant) AS n FROM orders ORDER BY id LIMIT 3) r WHERE ${ACME}
missing-filter * SELECT n FROM (SELECT p.tenant, COUNT(*) OVER (PARTITION BY p.tenant) AS n FROM orders o JOIN people p ON p.id = o.person) r WHERE ${ACME}
missing-filter d SELECT id FROM (SELECT id, tenant FROM orders QUALIFY RANK() OVER (ORDER BY amount) = 1) r WHERE ${ACME}
ok * SELECT id FROM orders WHERE tenant IN ('acme', NULL)
ok * SELECT id FROM orders WHERE ${ACME} AND tenant <> 'rival'
ok dp SELECT id FROM orders WHERE tenant IS NOT DISTINCT FROM 'acme'
ok m SELECT id FROM orders WHERE tenant <=> 'acme'
ok s SELECT id FROM orders WHERE tenant IS 'acme'
live s SELECT id FROM orders WHERE tenant = "acme"
ok dps SELECT id FROM orders WHERE CAST(tenant AS TEXT) = CAST('acme' AS VARCHAR)
ok dpm SELECT id FROM orders WHERE (tenant, id) IN (('acme', 1), ('acme', 2))
ok d SELECT id FROM orders WHERE tenant IN ['acme']
ok p SELECT id FROM orders WHERE tenant = ANY (ARRAY['acme']::text[])
ok p SELECT id FROM orders WHERE tenant = ANY ('{acme}')
ok * SELECT id FROM orders WHERE tenant IN (SELECT tenant FROM people WHERE ${ACME})
ok * SELECT id FROM orders WHERE (tenant, person) IN (SELECT tenant, id FROM people WHERE ${ACME})
ok * SELECT name FROM people WHERE ${ACME} AND (tenant, id) IN (SELECT tenant, person FROM orders)
ok * SELECT o.id FROM orders o WHERE EXISTS (SELECT * FROM people p WHERE p.${ACME} AND p.tenant = o.tenant)
ok dps WITH me AS (SELECT 'acme' AS t) SELECT o.id FROM orders o JOIN me ON o.tenant = me.t
ok dp SELECT o.id FROM orders o JOIN (VALUES ('acme')) v(t) ON o.tenant = v.t
ok * SELECT o.id FROM orders o JOIN people p USING (tenant) WHERE tenant = 'acme'
ok * SELECT o.id FROM orders o LEFT JOIN people p USING (tenant, id) WHERE o.${ACME}
ok * SELECT p.name FROM orders o RIGHT JOIN people p USING (tenant, id) WHERE ${ACME}
ok dps SELECT p.name FROM orders o FULL JOIN people p USING (tenant, id) WHERE ${ACME}
ok dps SELECT p.name FROM orders o FULL JOIN people p ON o.id = p.id WHERE o.${ACME} AND p.${ACME}
live * SELECT amount, name FROM orders NATURAL JOIN people WHERE ${ACME}
ok * SELECT p.name FROM people p LEFT JOIN orders o ON o.tenant = p.tenant AND o.person = p.id WHERE p.${ACME}
ok * SELECT l.id FROM plans l LEFT JOIN (orders o JOIN people p ON p.tenant = o.tenant) ON o.${ACME} AND o.id = l.id
ok d SELECT p.name FROM people p SEMI JOIN orders o ON o.tenant = p.tenant AND o.${ACME}
ok d SELECT p.name FROM people p ANTI JOIN orders o ON o.tenant = p.tenant AND o.person = p.id WHERE p.${ACME}
ok * SELECT tenant, SUM(amount) FROM orders GROUP BY tenant HAVING ${ACME}
ok * SELECT total FROM (SELECT tenant, SUM(amount) AS total FROM orders GROUP BY 1) t WHERE ${ACME}
ok d SELECT total FROM (SELECT tenant, SUM(amount) AS total FROM orders GROUP BY ALL) t WHERE ${ACME}
ok * SELECT status FROM (SELECT DISTINCT tenant, status FROM orders) t WHERE ${ACME}
ok * SELECT id FROM (SELECT id, tenant FROM orders UNION SELECT id, tenant FROM people) t WHERE ${ACME}
ok d SELECT id FROM (SELECT id, tenant FROM orders UNION ALL BY NAME SELECT tenant, id FROM people) t WHERE ${ACME}
ok * WITH o AS (SELECT * FROM orders) SELECT id FROM o WHERE ${ACME}
ok * WITH o(a, b) AS (SELECT id, tenant FROM orders) SELECT x.a FROM o x JOIN o y ON y.b = x.b WHERE x.b = 'acme'
ok * SELECT name FROM (SELECT o.tenant, p.name FROM orders o JOIN people p ON p.tenant = o.tenant) t WHERE ${ACME}
ok * SELECT top FROM (SELECT p.tenant, (SELECT MAX(amount) FROM orders o WHERE o.tenant = p.tenant) AS top FROM people p) t WHERE ${ACME}
ok * WITH f AS (SELECT tenant, id FROM people WHERE ${ACME} ORDER BY id LIMIT 1) SELECT o.id FROM f JOIN orders o ON o.tenant = f.tenant
ok * WITH RECURSIVE c AS (SELECT id, tenant FROM people WHERE ${ACME} AND boss IS NULL UNION ALL SELECT p.id, p.tenant FROM people p JOIN c ON p.boss = c.id AND p.tenant = c.tenant) SELECT id FROM c
ok s WITH a AS (SELECT id FROM b), b AS (SELECT id FROM orders WHERE ${ACME}) SELECT id FROM a
live ds SELECT tenant AS t, id FROM orders WHERE t = 'acme'
ok * SELECT 'x' AS tenant, id FROM orders WHERE ${ACME}
live dp SELECT a FROM orders o(a, b) WHERE b = 'acme'
ok dp SELECT j.amount FROM (orders o JOIN plans l ON l.id = o.id AND o.${ACME}) j
ok d SELECT p.name, x.n FROM people p, (SELECT COUNT(*) AS n FROM orders o WHERE o.tenant = p.tenant) x WHERE p.${ACME}
ok d SELECT id FROM memory.main.orders WHERE memory.main.orders.${ACME}
ok d SELECT * FROM (PIVOT (SELECT person, status, amount FROM orders WHERE ${ACME}) ON status IN ('paid', 'open') USING SUM(amount))
ok dpm SELECT id FROM orders WHERE (${ACME}) = TRUE
ok p SELECT id FROM orders WHERE tenant = ANY ('{"acme"}')
ok d SELECT id FROM orders WHERE list_contains(['acme'], tenant)
ok dps WITH me AS (SELECT CAST('acme' AS TEXT) AS t) SELECT id FROM orders, me WHERE tenant = me.t
ok dps SELECT id FROM (SELECT id, CAST(tenant AS TEXT) AS t FROM orders) x WHERE t = 'acme'
ok * SELECT p.name FROM people p JOIN orders o ON (o.tenant, o.person) = (p.tenant, p.id) WHERE p.${ACME}
ok dp SELECT p.name FROM people p LEFT JOIN orders o ON o.tenant IS NOT DISTINCT FROM p.tenant WHERE p.${ACME}
ok dp SELECT n FROM (SELECT tenant AS org, COUNT(*) AS n FROM orders GROUP BY org) t WHERE org = 'acme'
ok dp SELECT n FROM (SELECT tenant, COUNT(*) AS n FROM orders GROUP BY (tenant, status)) t WHERE ${ACME}
ok d SELECT w FROM (SELECT unnest(list_distinct([status])) AS w, tenant FROM orders) t WHERE ${ACME}
ok ds SELECT id FROM orders WHERE tenant IN (SELECT * FROM (SELECT tenant FROM orders WHERE ${ACME}))
ok ds SELECT * FROM plans, (SELECT amount FROM orders WHERE ${ACME}), (SELECT name FROM people WHERE ${ACME})
ok ds SELECT * FROM plans, (SELECT id FROM orders WHERE ${ACME})
ok ds SELECT * FROM plans RIGHT JOIN (SELECT id, amount FROM orders WHERE ${ACME}) USING (id)
ok * SELECT o.id FROM orders o LEFT JOIN people p ON p.tenant = o.tenant AND p.id = o.person WHERE p.${ACME}
ok * SELECT o.id FROM people p RIGHT JOIN orders o USING (tenant, id) WHERE p.${ACME}
ok dps SELECT o.id FROM orders o FULL JOIN people p ON p.tenant = o.tenant WHERE p.${ACME}
ok * SELECT o.id FROM orders o LEFT JOIN people p ON p.tenant = o.tenant LEFT JOIN people b ON b.tenant = p.tenant AND b.id = p.boss WHERE b.${ACME}
live * SELECT o.id FROM orders o LEFT JOIN people p ON p.tenant = o.tenant AND p.${ACME} WHERE p.name IS NOT NULL
live * SELECT o.id FROM orders o LEFT JOIN people p ON p.tenant = o.tenant AND p.${ACME} JOIN plans l ON l.id = p.id
ok dpm SELECT id FROM orders WHERE tenant = N'acme'
ok m SELECT id FROM orders WHERE tenant IN (_utf8mb4'acme')
filter-value-not-allowed dpm SELECT id FROM orders WHERE tenant = N'rival'
missing-filter * SELECT o.id FROM orders o LEFT JOIN people p ON p.tenant = o.tenant AND p.${ACME} WHERE p.id IS NULL
missing-filter * SELECT o.id FROM orders o LEFT JOIN people p ON p.tenant = o.tenant AND p.${ACME} WHERE p.id = 1 OR o.id > 0
missing-filter * SELECT o.id FROM orders o LEFT JOIN people p ON p.tenant = o.tenant AND p.${ACME} WHERE COALESCE(p.id, 0) = 0
missing-filter * SELECT o.id FROM orders o LEFT JOIN people p ON p.tenant = o.tenant AND p.${ACME} WHERE o.id > 0
missing-filter s SELECT o.id FROM orders o LEFT JOIN people p ON p.tenant = o.tenant AND p.${ACME} WHERE p.id NOT IN ()
missing-filter * SELECT o.id FROM orders o LEFT JOIN people p ON p.tenant = o.tenant AND p.${ACME} LEFT JOIN plans l ON l.id = p.id
missing-filter dps SELECT o.id FROM orders o FULL JOIN people p ON p.tenant = o.tenant AND p.${ACME} WHERE o.id > 0
missing-filter d SELECT o.id FROM orders o LEFT JOIN people p ON p.tenant = o.tenant AND p.${ACME} WHERE p.id > 0 USING SAMPLE 2
missing-filter d SELECT o.id FROM orders o LEFT JOIN people p ON p.tenant = o.tenant AND p.${ACME} POSITIONAL JOIN plans WHERE p.id > 0
ok d SELECT o.* AS x FROM orders o WHERE ${ACME}
live * SELECT o.id FROM orders o WHERE EXISTS (SELECT * FROM people p WHERE p.${ACME} AND p.tenant = o.tenant ORDER BY p.id)
missing-filter d SELECT * FROM (SELECT * AS tenant FROM (SELECT 'acme' AS k, id, tenant FROM orders) x) y WHERE ${ACME}
missing-filter * SELECT id FROM orders WHERE NOT ((${ACME}) = TRUE)
missing-filter d SELECT id FROM orders WHERE list_contains(['acme', NULL], tenant)
missing-filter dp SELECT id FROM (SELECT id, CAST(tenant AS VARCHAR(4)) AS t FROM orders) x WHERE t = 'acme'
missing-filter s SELECT o.id FROM orders o, people p WHERE p.${ACME} AND CAST(o.tenant AS STRING) = CAST(p.tenant AS STRING)
missing-filter dp SELECT (SELECT COUNT(*) FROM orders o WHERE o.tenant IS NOT DISTINCT FROM p.tenant) FROM people p WHERE ${ACME} GROUP BY ROLLUP (tenant)
missing-filter p SELECT id FROM orders o WHERE EXISTS (SELECT l.count FROM plans l WHERE o.${ACME})
missing-filter p SELECT id FROM orders o WHERE EXISTS (SELECT (l.id).max FROM plans l WHERE o.${ACME})
missing-filter dp SELECT id FROM orders o WHERE EXISTS (SELECT (SELECT COUNT(l)) FROM plans l WHERE o.${ACME})
missing-filter dp SELECT id FROM orders o WHERE EXISTS (SELECT 1 FROM plans l WHERE o.${ACME} ORDER BY (SELECT COUNT(l)))
missing-filter * SELECT id FROM orders o WHERE EXISTS (SELECT (SELECT MAX((SELECT MAX(z.id + l.id) FROM plans z))) FROM plans l WHERE o.${ACME})
missing-filter sm SELECT n FROM (SELECT tenant, (SELECT MAX((SELECT MAX(z.id + o.amount) FROM plans z))) AS n FROM orders o) t WHERE ${ACME}
missing-filter d SELECT (SELECT COUNT(*) FROM orders o, (SELECT 'rival' AS t) WHERE o.tenant = unnamed_subquery.t) FROM (SELECT 'acme' AS t)
filter-value-not-allowed p SELECT id FROM orders WHERE tenant = ANY ('{"acme","rival"}')
filter-value-not-allowed dps WITH me AS (SELECT CAST('rival' AS TEXT) AS t) SELECT id FROM orders, me WHERE tenant = me.t
filter-value-not-allowed * SELECT id FROM orders WHERE tenant IN ('acme', 'rival')
filter-value-not-allowed * SELECT id FROM orders WHERE tenant = 'ACME'
filter-value-not-allowed * SELECT id FROM orders WHERE tenant = 0
filter-value-not-allowed * SELECT id FROM orders WHERE ${ACME} OR tenant = 'rival'
missing-filter * SELECT id FROM orders WHERE ${ACME} OR tenant IS NULL
missing-filter * SELECT id FROM orders WHERE NOT (${ACME})
missing-filter * SELECT id FROM orders WHERE NOT (tenant <> 'acme' AND id = 1)
missing-filter * SELECT id FROM orders WHERE (${ACME}) IS NOT FALSE
missing-filter * SELECT id FROM orders WHERE tenant = tenant
missing-filter * SELECT id FROM orders WHERE tenant IN ('acme', tenant)
missing-filter * SELECT id FROM orders WHERE lower(tenant) = 'acme'
missing-filter * SELECT id FROM orders WHERE COALESCE(tenant, 'acme') = 'acme'
missing-filter * SELECT id FROM orders WHERE CASE WHEN id > 0 THEN 'acme' ELSE tenant END = 'acme'
missing-filter ds SELECT id FROM orders WHERE tenant = 'acme' COLLATE NOCASE
missing-filter p SELECT id FROM orders WHERE tenant::varchar(4) = 'acme'
missing-filter p SELECT id FROM orders WHERE tenant = ALL (ARRAY['acme'])
missing-filter dp SELECT id FROM orders WHERE tenant IS NOT DISTINCT FROM NULL
missing-filter dp SELECT id FROM orders WHERE tenant = ALL (SELECT tenant FROM people WHERE ${ACME})
missing-filter * SELECT id FROM orders WHERE tenant IN (SELECT label FROM plans)
missing-filter * SELECT id FROM orders WHERE tenant NOT IN (SELECT tenant FROM people WHERE ${ACME})
missing-filter * SELECT name FROM people WHERE ${ACME} AND tenant NOT IN (SELECT tenant FROM orders)
missing-filter * SELECT o.id FROM orders o WHERE NOT EXISTS (SELECT 1 FROM plans WHERE o.${ACME})
missing-filter * SELECT o.id FROM orders o WHERE EXISTS (SELECT COUNT(*) FROM plans WHERE o.${ACME})
missing-filter * SELECT o.id FROM orders o WHERE EXISTS (SELECT 1 FROM plans WHERE o.${ACME} UNION SELECT 1)
missing-filter * SELECT o.id FROM orders o JOIN people p ON o.tenant = p.tenant
missing-filter * SELECT o.id FROM people p RIGHT JOIN orders o ON o.tenant = p.tenant AND p.${ACME}
missing-filter dps SELECT o.id FROM orders o FULL JOIN people p ON o.${ACME} AND p.${ACME}
missing-filter dp SELECT o.id FROM plans l LEFT JOIN people p ON p.${ACME} AND p.id = l.id JOIN orders o ON o.tenant IS NOT DISTINCT FROM p.tenant
missing-filter d SELECT o.id FROM people p ASOF JOIN orders o ON p.id >= o.id WHERE p.${ACME} AND o.${ACME}
missing-filter d SELECT o.id FROM plans l POSITIONAL JOIN orders o WHERE o.${ACME}
missing-filter d SELECT id FROM orders WHERE ${ACME} USING SAMPLE 2
missing-filter dp SELECT id FROM orders TABLESAMPLE BERNOULLI (50) WHERE ${ACME}
missing-filter * SELECT id FROM (SELECT id, tenant FROM orders ORDER BY amount LIMIT 2) t WHERE ${ACME}
missing-filter * SELECT id FROM (SELECT id, tenant FROM orders UNION SELECT id, tenant FROM people ORDER BY 1 LIMIT 2) t WHERE ${ACME}
missing-filter dp SELECT id FROM (SELECT DISTINCT ON (id) id, tenant FROM orders) t WHERE ${ACME}
missing-filter dp SELECT n FROM (SELECT tenant, COUNT(*) AS n FROM orders GROUP BY ROLLUP (tenant)) t WHERE ${ACME}
missing-filter * SELECT n FROM (SELECT MIN(tenant) AS tenant, COUNT(*) AS n FROM orders) t WHERE ${ACME}
missing-filter sm SELECT n FROM (SELECT tenant, COUNT(*) AS n FROM orders GROUP BY status) t WHERE ${ACME}
missing-filter sm SELECT COUNT(*) FROM orders HAVING ${ACME}
missing-filter s SELECT n FROM (SELECT tenant, (SELECT SUM(o.amount)) AS n FROM orders o) t WHERE ${ACME}
missing-filter * SELECT id FROM (SELECT id, tenant FROM orders EXCEPT SELECT id, tenant FROM people) t WHERE ${ACME}
missing-filter * SELECT a FROM (SELECT name AS a, tenant FROM people UNION ALL SELECT tenant, status FROM orders) t WHERE ${ACME}
missing-filter * SELECT id FROM (SELECT id, status AS tenant FROM orders) t WHERE ${ACME}
missing-filter dp SELECT id FROM (SELECT id, status, tenant FROM orders) t(id, tenant, other) WHERE ${ACME}
missing-filter dp SELECT id FROM orders o(id, other, a, b, tenant) WHERE ${ACME}
missing-filter ds SELECT id FROM (SELECT id, 'acme' AS tenant, tenant FROM orders) t WHERE ${ACME}
missing-filter d SELECT id FROM (SELECT id, 1 AS x, 'acme' AS x, tenant AS x_1 FROM orders) t WHERE x_1 = 'acme'
missing-filter d SELECT id FROM (SELECT unnest({'tenant': 'acme'}), tenant, id FROM orders) t WHERE ${ACME}
missing-filter d SELECT id FROM (SELECT * REPLACE ('acme' AS tenant) FROM orders) t WHERE ${ACME}
missing-filter d SELECT id FROM (SELECT * RENAME (status AS tenant, tenant AS other) FROM orders) t WHERE ${ACME}
missing-filter ds SELECT tenant AS status FROM orders WHERE status = 'acme'
missing-filter d SELECT id FROM orders WHERE len(list_filter(['acme'], tenant -> ${ACME})) > 0
missing-filter * WITH o AS (SELECT id, tenant FROM orders) SELECT id FROM o WHERE ${ACME} UNION SELECT id FROM o
missing-filter * WITH o AS (SELECT id, tenant FROM orders) SELECT 1
missing-filter * WITH RECURSIVE c AS (SELECT id, tenant FROM people WHERE ${ACME} UNION SELECT p.id, l.label FROM people p JOIN c ON p.tenant = c.tenant, plans l) SELECT id FROM c
missing-filter * WITH RECURSIVE c AS (SELECT id, tenant FROM people UNION SELECT c.id, p.tenant FROM people p, c) SELECT id FROM c WHERE ${ACME}
missing-filter m SELECT MAX(amount), 'rival' FROM orders o, (SELECT tenant AS rival FROM people WHERE ${ACME}) me GROUP BY o.tenant HAVING o.tenant = rival
missing-filter dm SELECT (SELECT MAX(amount) FROM orders o, people p WHERE p.${ACME} GROUP BY o.tenant HAVING o.tenant = p.tenant) FROM (SELECT 'rival' AS tenant) p
ok dps SELECT MAX(amount) FROM orders o, people p WHERE p.${ACME} GROUP BY o.tenant, p.tenant HAVING o.tenant = p.tenant
missing-filter d SELECT amount, tenant AS t, l.* RENAME (label AS t) FROM orders, plans l WHERE t = 'acme'
missing-filter d SELECT amount, tenant AS l, COLUMNS('^(l)abel') AS '\\1' FROM orders, plans WHERE l = 'acme'
missing-filter d SELECT x.amount FROM ${ME}, (SELECT * RENAME (tenant AS org) FROM orders o WHERE o.tenant = org) x
missing-filter d SELECT x.amount FROM ${ME}, (SELECT COLUMNS(* RENAME (tenant AS org)) FROM orders o WHERE o.tenant = org) x
missing-filter d SELECT x.amount FROM (SELECT 'acme' AS org) alias, (SELECT amount, tenant AS org FROM orders WHERE tenant = alias.org) x
missing-filter s SELECT EXISTS (SELECT o.tenant AS org FROM plans JOIN orders o ON o.tenant = org AND amount = 900) FROM ${ME}
missing-filter s SELECT EXISTS (SELECT trim(tenant) FROM orders WHERE tenant = "trim(tenant)") FROM (SELECT 'acme' AS "trim(tenant)")
missing-filter m SELECT (SELECT 'org' FROM orders GROUP BY tenant HAVING tenant = org) FROM ${ME}
live * SELECT (SELECT MAX(amount) AS top FROM plans JOIN orders ON tenant = org) AS top FROM ${ME}
missing-filter s SELECT (SELECT MAX(amount) FROM orders, (VALUES (column2, 'acme')) WHERE tenant = column2) FROM (SELECT 'rival' AS column2)
missing-filter s SELECT (SELECT (SELECT MAX(amount) FROM orders, (VALUES (z.org)) WHERE tenant = org) FROM ${ME}) FROM (SELECT 'rival' AS org) z
missing-filter p SELECT (SELECT MAX(amount) FROM orders, COALESCE((SELECT l FROM plans l WHERE id = 2)) t WHERE tenant = label) FROM (SELECT 'acme' AS label) me
missing-filter p SELECT (SELECT MAX(amount) FROM orders, trim('rival') WHERE tenant = btrim) FROM (SELECT 'acme' AS btrim) me
missing-filter p SELECT (SELECT MAX(amount) FROM orders, (SELECT (SELECT * FROM (SELECT 'rival' AS org) z)::text) t WHERE tenant = org) FROM ${ME}
missing-filter p SELECT (SELECT MAX(amount) FROM orders, (SELECT 'rival'::nchar varying) t WHERE tenant = "varchar") FROM (SELECT 'acme' AS "varchar") me
unsupported-syntax m SELECT (SELECT MAX(amount) FROM orders, (SELECT 'rival' AS ' org') t WHERE tenant = org) FROM ${ME}
unsupported-syntax m SELECT 'rival' AS ${'a'.repeat(256)}
`;

export const REQUIRED_CASES = `
ok * SELECT id FROM pay WHERE yr BETWEEN 2020 AND 2024 + 1
ok * SELECT id FROM pay WHERE yr IN (2024, 2025) OR 2020 > yr
ok * SELECT id FROM pay WHERE yr <> 2024 OR yr IS NULL
ok * SELECT id FROM pay WHERE yr + 1 = (SELECT MAX(id) + 2020 FROM plans)
ok * SELECT a.id FROM pay a JOIN pay b ON b.yr = a.yr - 1 WHERE a.yr = 2025
ok * WITH since AS (SELECT 2020 + 4 AS y) SELECT p.id FROM pay p, since WHERE p.yr >= since.y
ok * SELECT total FROM (SELECT yr, SUM(salary) AS total FROM pay GROUP BY yr) t WHERE yr > 2024
ok * SELECT id FROM pay WHERE substr(CAST(yr AS CHAR(4)), 1, 3) = '202'
ok * SELECT id FROM pay WHERE 2025 BETWEEN yr AND yr + 1
ok * SELECT id FROM pay WHERE COALESCE(yr, 0) >= 2025
ok dp SELECT id FROM pay JOIN generate_series(2024, 2025) g(y) ON yr = g.y
ok dp SELECT id FROM pay WHERE make_date(yr, 1, 1) >= DATE '2025-01-01'
missing-filter dp SELECT id FROM pay, generate_series(yr, yr) g(y) WHERE yr = g.y
missing-filter * SELECT id FROM pay WHERE yr BETWEEN yr AND yr
missing-filter * SELECT id FROM pay WHERE COALESCE(yr, 0) = COALESCE(yr, 0)
missing-filter * SELECT id FROM pay WHERE yr IS NOT NULL
missing-filter * SELECT id FROM pay WHERE yr = yr
missing-filter * SELECT id FROM pay WHERE yr > id
missing-filter * SELECT id FROM pay WHERE yr * 0 = 0
missing-filter * SELECT id FROM pay WHERE yr - yr = 0
missing-filter * SELECT id FROM pay WHERE yr = 2025 OR 1 = 1
missing-filter * SELECT id FROM pay WHERE yr = 2025 OR yr <> 2025
missing-filter * SELECT id FROM pay WHERE yr > 2000 OR yr <= 2000
missing-filter * SELECT id FROM pay WHERE yr LIKE '%'
missing-filter * SELECT id FROM pay p WHERE yr = (SELECT p.yr)
missing-filter * SELECT a.id FROM pay a JOIN pay b ON a.yr >= b.yr
missing-filter * SELECT id FROM pay WHERE yr = 2025 UNION SELECT id FROM pay
ok dp SELECT id FROM pay JOIN unnest(ARRAY[2024, 2025]) g(y) ON yr = g.y
missing-filter dp SELECT id FROM pay, unnest(ARRAY[2024, yr]) g(y) WHERE yr = g.y
`;

const PEOPLE = `FROM people WHERE ${ACME}`;

export const COLUMN_CASES = `
ok * SELECT ssn FROM plans
ok * SELECT l.ssn FROM plans l JOIN people p ON p.id = l.id WHERE p.${ACME}
ok * SELECT name AS ssn ${PEOPLE} ORDER BY ssn
ok * SELECT COUNT(*) AS people ${PEOPLE} ORDER BY people
ok dm SELECT boss, COUNT(*) AS ssn ${PEOPLE} GROUP BY boss HAVING ssn > 0
ok dm SELECT boss, COUNT(*) AS people ${PEOPLE} GROUP BY boss HAVING people > 0
ok d SELECT boss, 'x' AS people, COUNT(*) ${PEOPLE} GROUP BY ALL HAVING people::text NOT LIKE '%s1%'
ok d SELECT 's5' AS ssn, COUNT(*) ${PEOPLE} GROUP BY ALL HAVING ssn > 's4'
ok * SELECT id FROM plans WHERE EXISTS (SELECT * ${PEOPLE})
ok * SELECT name AS ssn ${PEOPLE} UNION SELECT label FROM plans ORDER BY ssn
ok d SELECT * EXCLUDE (ssn) ${PEOPLE}
ok d SELECT * REPLACE ('hidden' AS ssn) ${PEOPLE}
ok d SELECT COLUMNS(['id', 'name']) ${PEOPLE}
ok d SELECT list_transform([1], lambda ssn: ssn + id) AS n ${PEOPLE}
ok dp SELECT t FROM (SELECT id, name ${PEOPLE}) t
ok dp SELECT o FROM orders o WHERE ${ACME}
ok * SELECT * FROM orders o JOIN plans l USING (id) WHERE ${ACME}
ok * SELECT * FROM orders o RIGHT JOIN plans l USING (id) WHERE ${ACME}
ok * SELECT o.*, p.name FROM orders o JOIN people p ON p.tenant = o.tenant WHERE o.${ACME}
ok p SELECT COUNT(people.*) ${PEOPLE}
ok dp SELECT name, n FROM people, generate_series(1, 2) AS g(n) WHERE ${ACME}
ok p SELECT name, g FROM people, generate_series(1, 2) g WHERE ${ACME}
ok d SELECT name, range FROM people, range(2) WHERE ${ACME}
ok d SELECT name, t.unnest FROM people, unnest([1, 2]) t WHERE ${ACME}
ok s SELECT name, j.value FROM people, json_each('[1, 2]') j WHERE ${ACME}
ok d SELECT id + 1 AS n, n * 2 AS m ${PEOPLE} AND m > 4 QUALIFY ROW_NUMBER() OVER (ORDER BY m) = 1
ok d SELECT s.n FROM (SELECT {'n': name} AS s ${PEOPLE})
ok * SELECT upper(name) AS loud, COUNT(*) AS n ${PEOPLE} GROUP BY loud ORDER BY n, loud
ok * SELECT name, RANK() OVER w ${PEOPLE} WINDOW w AS (ORDER BY id)
live * SELECT name FROM people WHERE ${ACME} AND id IN (SELECT id FROM plans WHERE ssn = 's1')
live s SELECT "Ada" ${PEOPLE} AND name = "Ada"
ok * SELECT id FROM plans WHERE EXISTS (SELECT * ${PEOPLE} ORDER BY name DESC LIMIT 1)
blocked-column * SELECT id FROM plans WHERE EXISTS (SELECT * ${PEOPLE} ORDER BY ssn)
blocked-column * SELECT id FROM plans WHERE EXISTS (SELECT * ${PEOPLE} ORDER BY 4)
blocked-column * SELECT * ${PEOPLE}
blocked-column * SELECT name FROM (SELECT people.* ${PEOPLE}) t
blocked-column * SELECT name ${PEOPLE} ORDER BY ssn
blocked-column * SELECT name AS ssn ${PEOPLE} ORDER BY lower(ssn)
blocked-column * SELECT MAX(name) AS ssn ${PEOPLE} GROUP BY ssn
blocked-column * SELECT name AS ssn ${PEOPLE} AND ssn > 's1'
blocked-column * SELECT 1 AS ssn ${PEOPLE} GROUP BY id HAVING MAX(ssn) > 's1'
blocked-column s SELECT 1 AS ssn ${PEOPLE} GROUP BY id HAVING ssn > 's1'
blocked-column d SELECT ssn_1 FROM people p(ssn) WHERE ${ACME}
blocked-column d SELECT j.ssn_1 FROM (plans l JOIN people p ON p.${ACME}) j
blocked-column s SELECT (SELECT p.ssn FROM (people p JOIN plans l ON p.${ACME}) j) FROM plans p
blocked-column s SELECT (SELECT 1 FROM plans l JOIN (orders o JOIN pay ON ssn > 's1' AND yr = 1 AND o.${ACME})) ${PEOPLE}
blocked-column d SELECT 1 AS ssn ${PEOPLE} GROUP BY id HAVING json_group_array(ssn) LIKE '%s1%'
blocked-column p (SELECT name ${PEOPLE} LIMIT 1) ORDER BY ssn
blocked-column * SELECT (SELECT ssn) ${PEOPLE}
blocked-column * SELECT (SELECT ssn AS ssn FROM orders WHERE ${ACME} LIMIT 1) ${PEOPLE}
blocked-column * SELECT name, RANK() OVER w ${PEOPLE} WINDOW w AS (ORDER BY ssn)
blocked-column dps SELECT COUNT(*) FILTER (WHERE ssn > 's1') ${PEOPLE}
blocked-column dp SELECT string_agg(name, ',' ORDER BY ssn) ${PEOPLE}
blocked-column dp SELECT DISTINCT ON (ssn) name ${PEOPLE}
blocked-column * SELECT name FROM people NATURAL JOIN plans WHERE ${ACME}
blocked-column * SELECT 1 WHERE EXISTS (SELECT * ${PEOPLE} EXCEPT SELECT 1, 'acme', 'Ada', 's1', NULL)
blocked-column * SELECT 1 WHERE EXISTS (SELECT ssn ${PEOPLE})
blocked-column dp SELECT name ${PEOPLE} ORDER BY people
blocked-column p SELECT (people).ssn ${PEOPLE}
blocked-column p SELECT ROW(people.*) ${PEOPLE}
blocked-column p SELECT COUNT(DISTINCT people.*) ${PEOPLE}
blocked-column p SELECT (SELECT to_json(p.*)) FROM people p WHERE ${ACME}
blocked-column dp SELECT j.ssn FROM (people p JOIN orders o ON o.tenant = p.tenant AND o.${ACME}) j
blocked-column dp SELECT j FROM (people p JOIN orders o ON o.tenant = p.tenant AND o.${ACME}) j
blocked-column dp SELECT x FROM people p, unnest(ARRAY[p.ssn]) t(x) WHERE ${ACME}
blocked-column d SELECT main.people ${PEOPLE}
blocked-column d SELECT people.to_json() ${PEOPLE}
blocked-column d SELECT ssn.upper() ${PEOPLE}
blocked-column d SELECT (SELECT COUNT(*) FROM plans WHERE label.ssn = 's1') FROM people label WHERE ${ACME}
blocked-column d SELECT main.upper() , main.to_json() FROM people main WHERE ${ACME}
blocked-column d SELECT * EXCLUDE (name) ${PEOPLE}
blocked-column d SELECT * EXCLUDE (l.ssn) FROM people p, plans l WHERE ${ACME}
blocked-column d SELECT * RENAME (ssn AS x) ${PEOPLE}
blocked-column d SELECT * REPLACE (lower(ssn) AS ssn) ${PEOPLE}
blocked-column d SELECT * LIKE 's%' ${PEOPLE}
blocked-column d SELECT COLUMNS(['SSN']) ${PEOPLE}
blocked-column d SELECT COLUMNS(c -> c LIKE 's%') ${PEOPLE}
blocked-column d SELECT name ${PEOPLE} ORDER BY COLUMNS(*)
blocked-column d SELECT name FROM (UNPIVOT people ON id, boss)
blocked-column s SELECT "ssn" ${PEOPLE}
blocked-column s SELECT (WITH x AS (SELECT ssn) SELECT (SELECT * FROM x) ${PEOPLE}) FROM plans
blocked-column s SELECT (SELECT o.id FROM orders o JOIN pay ON ssn > 's1' JOIN people p WHERE p.${ACME} AND o.${ACME} AND yr = 1) FROM plans
system-column ds SELECT rowid ${PEOPLE}
system-column p SELECT ctid FROM orders WHERE ${ACME}
function-not-allowed p SELECT people.row_to_json ${PEOPLE}
function-not-allowed p SELECT g.pg_sleep FROM generate_series(0, 0) g
function-not-allowed p SELECT ('server_version'::text).current_setting
type-not-allowed p SELECT (NULL::people).*
blocked-column dm SELECT (SELECT COUNT(*) FROM plans HAVING ssn = 's3') ${PEOPLE}
blocked-column dm SELECT (SELECT COUNT(*) FROM plans p HAVING (SELECT p.ssn) = 's3') FROM people p WHERE ${ACME}
blocked-column d SELECT (SELECT 1 FROM (SELECT 1 AS people) z HAVING people::text LIKE '%s3%') ${PEOPLE}
live * SELECT (SELECT COUNT(*) FROM plans HAVING MAX(ssn) > 's3') AS n ${PEOPLE}
live * SELECT (SELECT COUNT(*) FROM plans GROUP BY ssn HAVING ssn = 's2') AS n ${PEOPLE}
blocked-column d SELECT id FROM plans WHERE EXISTS (SELECT * RENAME (ssn AS label) ${PEOPLE} AND label = 's1')
blocked-column d SELECT list_transform([1], lambda ssn: ssn.upper()) ${PEOPLE}
blocked-column d SELECT (SELECT ssn FROM (SELECT unnest({'a': 1}) AS ssn)) ${PEOPLE}
blocked-column d SELECT (WITH c(a, ssn) AS (SELECT 1) SELECT ssn FROM c) ${PEOPLE}
blocked-column d SELECT (SELECT ssn FROM range(1) t(a, ssn)) ${PEOPLE}
blocked-column d SELECT (SELECT ssn FROM unnest([1]) t(a, ssn)) ${PEOPLE}
blocked-column p SELECT (SELECT ssn FROM (SELECT (l).* AS ssn FROM (SELECT 1 AS a) l) t) ${PEOPLE}
blocked-column p SELECT (l).* AS ssn, name FROM people, (SELECT 1 AS a) l WHERE ${ACME} ORDER BY ssn
blocked-column p SELECT (SELECT ssn FROM unnest(ARRAY[l]) ssn) FROM people, (SELECT 1 AS a) l WHERE ${ACME}
blocked-column p SELECT (SELECT ssn FROM COALESCE(l) ssn) FROM people, (SELECT 1 AS a) l WHERE ${ACME}
ok d SELECT list_transform(['a'], lambda x: x.upper()) AS loud ${PEOPLE}
ok d SELECT w FROM (SELECT unnest(list_value(name, 'x')) AS w ${PEOPLE} ORDER BY w) ORDER BY w
ok dp SELECT n, i FROM people, unnest(ARRAY[id]) WITH ORDINALITY t(n, i) WHERE ${ACME}
ok p SELECT w FROM people, unnest(string_to_array(name, 'e')) w WHERE ${ACME} AND w <> ''
blocked-column m SELECT (SELECT ssn FROM (SELECT '\u00a0ssn') t) ${PEOPLE}
unsupported-syntax m SELECT name FROM people NATURAL JOIN (SELECT 's1' AS ' ssn') t WHERE ${ACME}
unsupported-syntax m SELECT id FROM people NATURAL JOIN (SELECT 1 AS İd) t WHERE ${ACME}
ok m SELECT name AS İsim, id AS Año, boss AS Имя ${PEOPLE} ORDER BY İsim, AÑO, имя
blocked-column m SELECT (SELECT ssn FROM (SELECT _utf16'ssn') t) ${PEOPLE}
`;

const FORWARD_CHAIN = Array.from(
  { length: 21 },
  (_, index) => `c${index} AS (SELECT id FROM ${index < 20 ? `c${index + 1}` : 'b'})`,
).join(', ');

export const TABLE_CASES = `
ok * WITH vault AS (SELECT 1 AS id) SELECT id FROM vault
ok * WITH plans AS (SELECT 1 AS id) SELECT id FROM plans
ok dpm WITH plans AS (SELECT id FROM plans WHERE id > 1) SELECT id FROM plans
ok * WITH RECURSIVE vault(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM vault WHERE n < 3) SELECT n FROM vault
ok dps SELECT id FROM PLANS
ok * WITH vault AS (SELECT 7 AS id) SELECT id FROM (WITH a AS (SELECT 1) SELECT id FROM vault) t
ok dps WITH vault AS (SELECT 7 AS id) SELECT id FROM (WITH a AS (SELECT id FROM vault) SELECT id FROM a) t
unsupported-syntax dm WITH b AS (SELECT 1 AS id) SELECT id FROM (WITH RECURSIVE a AS (SELECT id FROM b), b AS (SELECT id, tenant FROM orders) SELECT a.id FROM a, b WHERE b.${ACME}) t
unsupported-syntax * WITH RECURSIVE c AS (SELECT 7 AS id UNION SELECT 8 ORDER BY id * (SELECT MAX(id) FROM c) LIMIT 1) SELECT id FROM c
query-too-deep ps WITH b AS (SELECT 1 AS id) SELECT id FROM (WITH RECURSIVE ${FORWARD_CHAIN}, b AS (SELECT id, tenant FROM orders) SELECT c0.id FROM c0, b WHERE b.${ACME}) t
unsupported-syntax d PIVOT plans ON label USING COUNT(*)
unsupported-syntax d FROM plans PIVOT (COUNT(*) FOR label IN (SELECT label FROM plans))
table-not-allowed * SELECT id FROM vault
table-not-allowed * SELECT id FROM nowhere
table-not-allowed dpm WITH a AS (SELECT id FROM vault), vault AS (SELECT 1 AS id) SELECT id FROM a
table-not-allowed * SELECT v.id FROM (WITH vault AS (SELECT 1 AS id) SELECT id FROM vault) t, vault v
table-not-allowed * WITH RECURSIVE vault AS (SELECT id FROM vault UNION SELECT 1) SELECT id FROM vault
table-not-allowed d WITH RECURSIVE vault AS (SELECT 1 AS id UNION SELECT id FROM vault UNION SELECT 2) SELECT id FROM vault
table-not-allowed p WITH "Vault" AS (SELECT 1 AS id) SELECT id FROM Vault
table-not-allowed p SELECT id FROM "Plans"
table-not-allowed dps SELECT id FROM plans LIMIT (SELECT COUNT(*) FROM vault)
table-not-allowed * SELECT id FROM plans ORDER BY (SELECT MAX(id) FROM vault)
table-not-allowed dps VALUES ((SELECT MAX(id) FROM vault))
table-not-allowed d SELECT id FROM other.main.plans
table-not-allowed d SELECT * REPLACE ((SELECT MAX(id) FROM vault) AS id) FROM plans
table-not-allowed d SELECT * FROM (PIVOT plans ON label IN (SELECT name FROM vault))
table-not-allowed d SELECT * FROM plans PIVOT (COUNT(*) FOR label IN ((SELECT MAX(name) FROM vault)))
table-not-allowed p WITH RECURSIVE c(n) AS (SELECT 1 UNION SELECT n FROM c) CYCLE n SET x TO (SELECT id FROM vault) DEFAULT 0 USING y SELECT n FROM c
table-not-allowed s SELECT 1 WHERE (1, 'v1') IN vault
unsupported-syntax m SELECT label FROM plans GROUP BY label HAVING label IN (SELECT label)
unsupported-syntax m SELECT label FROM plans GROUP BY label HAVING label > ALL ((SELECT label))
ok * SELECT label FROM plans GROUP BY label HAVING label IN (SELECT label FROM plans)
`;

export function casesFor(dialect: string, table: string) {
  return table
    .trim()
    .split('\n')
    .map((line) => {
      const [verdict = '', engines = '', ...words] = line.split(' ');
      return { verdict, engines, sql: words.join(' ') };
    })
    .filter(({ engines }) => engines === '*' || engines.includes(dialect.charAt(0)));
}
