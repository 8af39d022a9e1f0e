-- Two tables and their statistics, to give to `hqlc explain -i`.
CREATE TABLE sales (item INT, amount DECIMAL(7,2)) STORED AS ORC;
CREATE TABLE items (item INT, kind STRING) STORED AS ORC;
ALTER TABLE sales UPDATE STATISTICS SET ('numRows'='800000000');
ALTER TABLE sales UPDATE STATISTICS FOR COLUMN item SET ('numDVs'='900000');
ALTER TABLE items UPDATE STATISTICS SET ('numRows'='900000');
ALTER TABLE items UPDATE STATISTICS FOR COLUMN item SET ('numDVs'='900000');
ALTER TABLE items UPDATE STATISTICS FOR COLUMN kind SET ('numDVs'='40', 'avgColLen'='9');
