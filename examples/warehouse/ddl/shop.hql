-- Four layers: ods holds each day's extracts as they came, dim and dwd what is made of them, and
-- ads what reports read.
CREATE DATABASE IF NOT EXISTS ods;
CREATE DATABASE IF NOT EXISTS dim;
CREATE DATABASE IF NOT EXISTS dwd;
CREATE DATABASE IF NOT EXISTS ads;

CREATE EXTERNAL TABLE IF NOT EXISTS ods.customer_changes (
  customer_id BIGINT,
  name        STRING,
  city        STRING,
  changed_at  TIMESTAMP
) COMMENT 'Every change of the day; a customer may have several'
PARTITIONED BY (dt STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';

CREATE EXTERNAL TABLE IF NOT EXISTS ods.orders (
  order_id    BIGINT,
  customer_id BIGINT,
  amount      DECIMAL(10,2),
  status      STRING
) PARTITIONED BY (dt STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';

CREATE EXTERNAL TABLE IF NOT EXISTS dim.customers (
  customer_id BIGINT,
  name        STRING,
  city        STRING,
  valid_from  DATE,
  valid_to    DATE COMMENT '9999-12-31 while the version is current'
) COMMENT 'A zipper table: one row for each version of a customer'
STORED AS ORC;

CREATE EXTERNAL TABLE IF NOT EXISTS dwd.orders (
  order_id    BIGINT,
  customer_id BIGINT,
  city        STRING COMMENT 'where the customer lived on that day',
  amount      DECIMAL(10,2)
) PARTITIONED BY (dt STRING)
STORED AS PARQUET;

CREATE EXTERNAL TABLE IF NOT EXISTS ads.city_sales (
  city    STRING,
  orders  BIGINT,
  revenue DECIMAL(20,2)
) PARTITIONED BY (dt STRING)
STORED AS ORC;
