#include <fmt/format.h>

#include "cli/shell.hpp"
#include "support/catch.hpp"

namespace mergelint::test {
namespace {

constexpr std::string_view update_tank =
    "MERGE INTO tank t USING gauge s ON t.tank_no = s.tank_no WHEN MATCHED THEN UPDATE SET level = s.level;\n";

TEST_CASE_METHOD(Shell, "the summary counts the targets whose layout is unknown") {
  write("load.sql", fmt::format("{0}{0}", update_tank));
  CHECK(holds(run("mergelint check").out, "No layout is known for 1 target, so its scan was not checked"));
  CHECK(holds(run("mergelint check --dialect bigquery").out, "mergelint schema-query --dialect bigquery\n"));
  CHECK(holds(run("mergelint check --format json").out, R"("unknown_layouts": 1)"));
  for (const char* flags : {"--dialect postgres", "--select multi-match"})
    CHECK_FALSE(holds(run(fmt::format("mergelint check {}", flags)).out, "layout"));

  write("tank.sql", "CREATE TABLE tank (tank_no INT, level INT);");
  CHECK(holds(run("mergelint check").out, "No layout is known"));
  CHECK_FALSE(holds(run("mergelint check --dialect bigquery").out, "layout"));
  write("tank.sql", "CREATE TABLE tank (tank_no INT, level INT) CLUSTER BY (tank_no);");
  CHECK_FALSE(holds(run("mergelint check").out, "layout"));
}

TEST_CASE_METHOD(Shell, "a full scan without a remedy is counted, also through a source that cannot be run") {
  write("load.sql",
        "CREATE TABLE tank (tank_no INT, filled_on DATE, level INT) CLUSTER BY (filled_on);\n"
        "MERGE INTO tank t USING (SELECT tank_no, level FROM gauge SAMPLE (10)) s ON t.tank_no = s.tank_no\n"
        "WHEN MATCHED THEN UPDATE SET level = s.level;");
  const std::string out = run("mergelint check --select unpruned-target").out;
  CHECK(holds(out, "partitions scanned: 1,000 of 1,000\n"));
  CHECK(holds(out, "the count assumes that tank_no is unrelated to filled_on\n"));
}

TEST_CASE_METHOD(Shell, "a time and its date rise together in the synthetic table") {
  write("tank.sql",
        "CREATE TABLE tank (tank_no INT, seen_at TIMESTAMP_NTZ, seen_on DATE) CLUSTER BY (seen_on);\n"
        "CREATE TABLE gauge (tank_no INT, seen_at TIMESTAMP_NTZ, sent_on DATE);");
  const auto scanned = [&](std::string_view stored) {
    write("load.sql", fmt::format("MERGE INTO tank t USING gauge s ON t.tank_no = s.tank_no AND t.seen_at = s.seen_at\n"
                                  "WHEN NOT MATCHED THEN INSERT VALUES (s.tank_no, s.seen_at, {});",
                                  stored));
    const std::string out = run("mergelint explain load.sql --schema tank.sql").out;
    const size_t at = out.find("as written: ");
    REQUIRE(at != std::string::npos);
    return out.substr(at + 12, out.find(' ', at + 12) - at - 12);
  };
  CHECK(scanned("s.sent_on") == "1,000");
  CHECK(scanned("TO_DATE(s.seen_at)").size() == 1);
}

TEST_CASE_METHOD(Shell, "an update that changes nothing is counted") {
  write("load.sql", update_tank);
  const std::string out = run("mergelint check --select no-op-update").out;
  CHECK(holds(out, " before, 0 after, of 1,000\n"));
  CHECK(holds(out, "partitions rewritten: "));
  CHECK(holds(out, "a second time"));
}

TEST_CASE_METHOD(Shell, "the script for a batch leaves the rows that the MERGE left") {
  const std::string rows = GENERATE("", "INSERT gauge VALUES (1, NULL, 7);",
                                    "INSERT gauge VALUES (1, '2025-02-01', 7), (2, '2024-02-01', 8), (3, NULL, 9);");
  const std::string matches = GENERATE("=", "IS NOT DISTINCT FROM");
  write("load.sql", fmt::format("-- mergelint: dialect bigquery\n"
                                "CREATE TABLE tank (tank_no INT64, day DATE, level INT64) PARTITION BY day;\n"
                                "CREATE TABLE gauge (tank_no INT64, day DATE, level INT64);\n"
                                "INSERT tank VALUES (1, '2025-02-01', 1), (3, NULL, 3), (4, '2025-02-02', 4);\n{}\n"
                                "MERGE tank t USING gauge s ON t.tank_no = s.tank_no AND t.day {} s.day\n"
                                "WHEN MATCHED THEN UPDATE SET level = s.level WHEN NOT MATCHED THEN INSERT ROW;\n"
                                "SELECT * FROM tank ORDER BY tank_no, level;\n",
                                rows, matches));
  const auto result = [&] {
    const Ran ran = run("mergelint run load.sql");
    CAPTURE(ran.out, ran.err);
    REQUIRE(ran.status == 0);
    return ran.out.substr(ran.out.rfind("tank_no"));
  };
  const std::string before = result();
  REQUIRE(holds(run("mergelint fix load.sql --select missing-pruning-bound").out, "Applied 1 fix"));
  CHECK(result() == before);
}

}  // namespace
}  // namespace mergelint::test
