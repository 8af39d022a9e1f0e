SELECT order_id, amount FROM dwd.orders WHERE dt = '${dt}' ORDER BY amount DESC;
