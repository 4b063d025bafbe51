#include "dialect/detect.hpp"

#include "support/catch.hpp"

namespace mergelint {
namespace {

TEST_CASE("syntax that one engine has names it") {
  CHECK(detect_dialect("SELECT * FROM t, LATERAL FLATTEN(t.v)") == Dialect::Snowflake);
  CHECK(detect_dialect("MERGE INTO lance.docks.berth USING s ON a = b") == Dialect::Lance);
  CHECK(detect_dialect("CREATE TABLE t (d DATE) WITH (partitioning = ARRAY['d'])") == Dialect::Trino);
  CHECK(detect_dialect("MERGE INTO t USING s ON a = b WHEN MATCHED THEN UPDATE SET *") == Dialect::Databricks);
  CHECK(detect_dialect("MERGE `port.docks.berth` t USING s ON a = b") == Dialect::BigQuery);
  CHECK(detect_dialect("SELECT b.[depth] FROM berth b") == Dialect::SqlServer);
  CHECK(detect_dialect("DO $$ BEGIN NULL; END $$") == Dialect::Postgres);
  CHECK(detect_dialect("DO $$ BEGIN DELETE FROM dbo.berth; END $$") == Dialect::Postgres);
  CHECK(detect_dialect("SELECT * FROM read_parquet('a.parquet')") == Dialect::DuckDb);
  CHECK(detect_dialect("SELECT 1\r\nGO\r\n") == Dialect::SqlServer);
  CHECK(detect_dialect("BEGIN NULL; END;\n/\n") == Dialect::Oracle);
  CHECK(detect_dialect("MERGE INTO t USING s ON a = b REMOVE DUPLICATES") == Dialect::Redshift);
}

TEST_CASE("common SQL, comments, strings and programs give no guess") {
  CHECK_FALSE(detect_dialect(""));
  CHECK_FALSE(detect_dialect("MERGE INTO t USING s ON t.a = s.a::int WHEN MATCHED THEN DELETE"));
  CHECK_FALSE(detect_dialect("-- was VARCHAR2\nSELECT 'using delta', lance.id FROM t lance /* `a.b` */"));
  CHECK_FALSE(detect_dialect("CREATE PROCEDURE p() LANGUAGE PYTHON AS $$ int64 $$"));
}

}  // namespace
}  // namespace mergelint
