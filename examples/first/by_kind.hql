SELECT kind, sum(amount) AS total
FROM sales s JOIN items i ON s.item = i.item
GROUP BY kind;
