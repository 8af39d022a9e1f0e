INSERT OVERWRITE TABLE ads.city_sales PARTITION (dt = '${dt}')
SELECT city, count(*) AS orders, sum(amount) AS revenue
FROM dwd.orders
WHERE dt = '${dt}'
GROUP BY city;

SELECT city, orders, revenue
FROM ads.city_sales
WHERE dt = '${dt}'
ORDER BY revenue DESC
LIMIT 10;
