-- generate: --target order --source order_news --key 'Order No' --latest-by from
CREATE TABLE "ORDER" ("Order No" INT NOT NULL, "GROUP" VARCHAR(9), "FROM" INT, s INT);
CREATE TABLE order_news ("Order No" INT, "GROUP" VARCHAR(9), "FROM" INT, s INT);
INSERT INTO "ORDER" VALUES (1, 'old', 1, 1);
INSERT INTO order_news VALUES (1, 'new', 3, 2), (1, 'older', 2, 3), (2, 'new', 1, 4);
SELECT 'merge';
SELECT "Order No", "GROUP", s FROM "ORDER";
----
1 | new | 2
2 | new | 4
