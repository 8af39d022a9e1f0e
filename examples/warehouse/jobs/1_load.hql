LOAD DATA LOCAL INPATH 'data/customers-${dt}.csv' OVERWRITE INTO TABLE ods.customer_changes PARTITION (dt = '${dt}');
LOAD DATA LOCAL INPATH 'data/orders-${dt}.csv' OVERWRITE INTO TABLE ods.orders PARTITION (dt = '${dt}');
