-- Paid orders, each with the version of its customer that held on the day.
INSERT OVERWRITE TABLE dwd.orders PARTITION (dt = '${dt}')
SELECT o.order_id, o.customer_id, coalesce(c.city, 'unknown') AS city, o.amount
FROM ods.orders o
LEFT JOIN dim.customers c
  ON c.customer_id = o.customer_id AND CAST('${dt}' AS DATE) BETWEEN c.valid_from AND c.valid_to
WHERE o.dt = '${dt}' AND o.status = 'paid';
