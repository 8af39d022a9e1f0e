-- Zips the day's changes into the history: a changed customer's current version ends yesterday, and
-- a new one begins today. Running a day again gives the same table.
WITH latest AS (
  SELECT customer_id, name, city
  FROM (
    SELECT customer_id, name, city,
           row_number() OVER (PARTITION BY customer_id ORDER BY changed_at DESC) AS recency
    FROM ods.customer_changes
    WHERE dt = '${dt}'
  ) changes
  WHERE recency = 1
)
INSERT OVERWRITE TABLE dim.customers
SELECT old.customer_id, old.name, old.city, old.valid_from,
       CASE WHEN latest.customer_id IS NOT NULL AND old.valid_to = DATE '9999-12-31'
            THEN date_sub('${dt}', 1)
            ELSE old.valid_to END AS valid_to
FROM dim.customers old
LEFT JOIN latest ON latest.customer_id = old.customer_id
WHERE old.valid_from < CAST('${dt}' AS DATE)
UNION ALL
SELECT customer_id, name, city, CAST('${dt}' AS DATE) AS valid_from, DATE '9999-12-31' AS valid_to
FROM latest;
