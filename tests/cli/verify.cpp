#include <nlohmann/json.hpp>

#include "cli/shell.hpp"
#include "support/catch.hpp"

namespace mergelint::test {
namespace {

using Json = nlohmann::json;

constexpr const char* ddl = R"(CREATE TABLE loan (loan_id INT NOT NULL, lent_on DATE, fine INT) CLUSTER BY (lent_on);
CREATE TABLE desk (loan_id INT PRIMARY KEY, lent_on DATE, fine INT);
)";

std::string merge(const std::string& more = "", const std::string& guard = "") {
  return "MERGE INTO loan t USING desk s ON t.loan_id = s.loan_id" + more + "\nWHEN MATCHED" + guard +
         " THEN UPDATE SET fine = s.fine\nWHEN NOT MATCHED THEN INSERT VALUES (s.loan_id, s.lent_on, s.fine);\n";
}

constexpr const char* by_date = " AND t.lent_on = s.lent_on";
constexpr const char* in_two_steps = R"(UPDATE loan t SET fine = s.fine FROM desk s WHERE t.loan_id = s.loan_id;
INSERT INTO loan SELECT * FROM desk s WHERE NOT EXISTS (SELECT 1 FROM loan t WHERE t.loan_id = s.loan_id);
)";

struct Verifying : Shell {
  Json compared(const std::string& before, const std::string& after, const std::string& flags = "") const {
    write("before.sql", before);
    write("after.sql", after);
    const Ran ran = run("mergelint verify before.sql after.sql --cases 200 --format json " + flags);
    INFO(ran.out << ran.err);
    Json report = Json::parse(ran.out);
    CHECK(ran.status == (report["verdict"] == "same" ? 0 : 1));
    return report;
  }
};

TEST_CASE_METHOD(Verifying, "a pruning column is refuted until it is declared") {
  const Json refuted = compared(ddl + merge(), ddl + merge(by_date));
  CHECK(refuted["verdict"] == "different");
  CHECK(refuted["partitions"]["total"] == 1000);
  CHECK(refuted["partitions"]["after"] == 2);
  const auto rows_after = [&](const std::string& statement) {
    write("replay.sql", refuted["counterexample"]["sql"].get<std::string>() + statement + "SELECT * FROM loan;");
    return Json::parse(run("mergelint run replay.sql --format json").out)["statements"].back()["rows"].size();
  };
  CHECK(rows_after(merge()) == 1);
  CHECK(rows_after(merge(by_date)) == 2);

  const std::string declared = std::string("-- mergelint: immutable loan(lent_on)\n") + ddl;
  const Json passed = compared(declared + merge(), declared + merge(by_date));
  CHECK(passed["verdict"] == "same");
  CHECK(passed["assumes"] ==
        Json{"loan.lent_on is immutable, as declared", "desk(loan_id) is unique, though its key is not enforced"});
}

TEST_CASE_METHOD(Verifying, "the set-up's rows are only the first case") {
  const std::string setup = std::string(ddl) + "INSERT INTO loan VALUES (7, '2024-02-02', 0);\n";
  CHECK(compared(setup + merge(), setup + merge(by_date))["verdict"] == "different");
  CHECK(compared(setup + merge(), merge(by_date))["verdict"] == "different");
  CHECK(compared(setup + merge(), merge())["verdict"] == "same");
}

TEST_CASE_METHOD(Verifying, "the user's rows are tried, and thinned to those that matter") {
  write("loan.csv", "loan_id,lent_on,fine\n41,2024-01-01,0\n42,2024-01-02,0\n");
  write("desk.csv", "loan_id,lent_on,fine\n41,2024-01-01,5\n42,2024-03-09,5\n");
  const Json report = compared(ddl + merge(), ddl + merge(by_date), "--table loan=loan.csv --table desk=desk.csv");
  CHECK(report["counterexample"]["before"] == "loan: (42, DATE '2024-01-02', 5)");
}

TEST_CASE_METHOD(Verifying, "scripts of several statements, bodies and translations are compared") {
  write("tables.sql", ddl);
  CHECK(compared(merge(), in_two_steps, "--schema tables.sql")["verdict"] == "same");
  const auto procedure = [](const std::string& body) {
    return "CREATE PROCEDURE settle() RETURNS VARCHAR AS $$ BEGIN\n" + body + "CALL audit(); RETURN 'ok'; END $$;";
  };
  CHECK(compared(procedure(merge()), procedure(in_two_steps), "--schema tables.sql")["verdict"] == "same");
  CHECK(compared(procedure(merge()), procedure(merge(by_date)), "--schema tables.sql")["verdict"] == "different");

  const std::string halves =
      "MERGE INTO loan t USING desk s ON t.loan_id = s.loan_id WHEN MATCHED THEN UPDATE SET fine = s.fine / 2;";
  CHECK(compared(ddl + merge(), merge(), "--dialect snowflake --after-dialect postgres")["verdict"] == "same");
  CHECK(compared(ddl + halves, halves, "--dialect snowflake --after-dialect postgres")["verdict"] == "different");
}

TEST_CASE_METHOD(Verifying, "a staged table holds what its query gave when it ran") {
  const std::string staged =
      R"(CREATE TEMPORARY TABLE fresh AS SELECT * FROM desk WHERE loan_id NOT IN (SELECT loan_id FROM loan);
INSERT INTO loan SELECT * FROM fresh;
UPDATE loan t SET fine = s.fine FROM desk s WHERE t.loan_id = s.loan_id;
)";
  CHECK(compared(ddl + merge(), ddl + staged)["verdict"] == "same");
}

TEST_CASE_METHOD(Verifying, "a variable keeps the value that the set-up surely gave it") {
  const auto verdict = [&](const std::string& start) {
    const auto block = [&](const std::string& guard) { return ddl + ("BEGIN " + start + merge("", guard) + "END;"); };
    return compared(block(" AND s.fine > :grace"), block(" AND s.fine > 5"))["verdict"];
  };
  CHECK(verdict("LET grace := 5;") == "same");
  CHECK(verdict("LET grace := 5; IF (late()) THEN grace := 9; END IF;") == "different");
}

TEST_CASE_METHOD(Verifying, "statements that are written alike are not passed over if they read what differs") {
  const auto verdict = [&](const std::string& start, const std::string& end) {
    return compared(ddl + start + "1" + end, ddl + start + "2" + end)["verdict"];
  };
  const std::string view = "CREATE VIEW late AS SELECT * FROM desk WHERE fine > ";
  CHECK(verdict(view, "; INSERT INTO loan SELECT * FROM late;" + merge()) == "different");
  CHECK(verdict(view, ";" + merge() + "CALL tidy(1); INSERT INTO loan SELECT * FROM late;") == "unknown");
  CHECK(verdict("CREATE TEMPORARY TABLE late AS SELECT * FROM desk WHERE fine > ",
                ";" + merge() + "CALL tidy(1); INSERT INTO loan SELECT * FROM late;") == "unknown");
  CHECK(verdict("SET grace = ", ";" + merge() + "CALL tidy(1); DELETE FROM loan WHERE fine < $grace;") == "unknown");
}

TEST_CASE_METHOD(Verifying, "the case of a key in a path counts") {
  const auto load = [](const std::string& path) {
    return "CREATE TABLE inbox (body VARIANT);" + std::string(ddl) + "INSERT INTO loan (loan_id) SELECT " + path +
           "::INT FROM inbox;" + merge();
  };
  CHECK(compared(load("body:loan.id"), load("body:loan.ID"))["verdict"] == "different");
  CHECK(compared(load("body:id"), load("body:ID"))["verdict"] == "different");
}

TEST_CASE_METHOD(Verifying, "two definitions of a table are not taken for one") {
  const auto verdict = [&](const std::string& before, const std::string& after) {
    const auto load = [](const std::string& rest) {
      return "CREATE TABLE fee (loan_id INT, " + rest + "; INSERT INTO fee (loan_id) SELECT loan_id FROM desk;";
    };
    return compared(load(before), load(after))["verdict"];
  };
  CHECK(verdict("due INT DEFAULT 1)", "due INT DEFAULT 2)") == "unknown");
  CHECK(verdict("due INT)", "due INT NOT NULL)") == "unknown");
  CHECK(verdict("due INT)", "due DATE)") == "unknown");
  CHECK(verdict("due INT)", "DUE integer) CLUSTER BY (due)") == "same");
}

TEST_CASE_METHOD(Verifying, "the conditions around a statement count") {
  const auto verdict = [&](const std::string& before, const std::string& after) {
    const auto block = [](const std::string& head) { return ddl + ("BEGIN " + head) + merge() + "END IF; END;"; };
    return compared(block(before), block(after))["verdict"];
  };
  CHECK(verdict("IF (a > 1) THEN ", "IF (a > 2) THEN ") == "unknown");
  CHECK(verdict("IF (a > 1) THEN NULL; ELSE ", "IF (a > 1) THEN ") == "unknown");
  CHECK(verdict("IF (a > 1) THEN ", "if (A>1) then ") == "same");
}

TEST_CASE_METHOD(Verifying, "what cannot be run is named") {
  const Json called = compared(ddl + merge(), ddl + merge() + "CALL tidy(1);");
  CHECK(called["verdict"] == "unknown");
  CHECK(holds(called["reason"].get<std::string>(), "after.sql:6: `CALL tidy(1)`"));
  CHECK(run("mergelint verify before.sql missing.sql").status == 2);
  CHECK(run("mergelint verify before.sql").status == 2);
}

TEST_CASE_METHOD(Verifying, "each changed MERGE is compared with its older self") {
  write("tables.sql", ddl);
  write("kept.sql", merge());
  write("tidied.sql", merge());
  write("broken.sql", merge());
  REQUIRE(run("git init -q && git add . && git -c user.name=t -c user.email=t@example.org commit -qm first").status ==
          0);
  CHECK(run("mergelint verify --git HEAD").status == 0);

  write("tidied.sql", merge("", " AND t.fine IS DISTINCT FROM s.fine"));
  write("broken.sql", merge("", " AND t.fine <> s.fine"));
  write("new.sql", merge());
  const Ran ran = run("mergelint verify --git HEAD --cases 300 --format json");
  const Json report = Json::parse(ran.out);
  CHECK(ran.status == 1);
  REQUIRE(report["merges"].size() == 2);
  CHECK(report["merges"][0]["path"] == "broken.sql");
  CHECK(report["merges"][0]["verdict"] == "different");
  CHECK(report["merges"][1]["verdict"] == "same");
  CHECK(report["added"] == 1);
}

}  // namespace
}  // namespace mergelint::test
