-- The tables that the examples of the lint rules speak of.
CREATE TABLE users (id BIGINT, name STRING, city STRING);
CREATE TABLE bucketed_users (id BIGINT, name STRING, city STRING) CLUSTERED BY (id) INTO 8 BUCKETS;
CREATE TABLE logs (id BIGINT, uid BIGINT) PARTITIONED BY (dt STRING);
CREATE DATABASE ods;
CREATE DATABASE dwd;
CREATE DATABASE ads;
CREATE TABLE ods.orders (id BIGINT);
CREATE TABLE dwd.orders (id BIGINT);
CREATE TABLE ads.top_orders (id BIGINT);
