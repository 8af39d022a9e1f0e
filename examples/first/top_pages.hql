-- A self-contained script: two tables, their statistics, and one query.
CREATE TABLE views (page_id INT, user_id BIGINT, seconds INT)
PARTITIONED BY (dt STRING) STORED AS ORC;
CREATE TABLE pages (page_id INT, title STRING, section STRING) STORED AS ORC;

ALTER TABLE views ADD PARTITION (dt='2024-05-01') PARTITION (dt='2024-05-02') PARTITION (dt='2024-05-03');
ALTER TABLE views UPDATE STATISTICS SET ('numRows'='90000000');
ALTER TABLE views UPDATE STATISTICS FOR COLUMN page_id SET ('numDVs'='20000');
ALTER TABLE pages UPDATE STATISTICS SET ('numRows'='20000');
ALTER TABLE pages UPDATE STATISTICS FOR COLUMN page_id SET ('numDVs'='20000');

SELECT p.title, count(*) AS visits
FROM views v JOIN pages p ON v.page_id = p.page_id
WHERE v.dt = '2024-05-03' AND p.section = 'news'
GROUP BY p.title
ORDER BY visits DESC
LIMIT 10;
