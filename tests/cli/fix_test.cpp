#include "cli/shell.hpp"
#include "support/catch.hpp"

namespace mergelint::test {
namespace {

constexpr const char* tables =
    R"(CREATE TABLE kiln (id INT NOT NULL, built_on DATE NOT NULL, heat INT) CLUSTER BY (built_on);
CREATE TABLE firing (id INT NOT NULL PRIMARY KEY, built_on DATE NOT NULL, heat INT);
)";
constexpr const char* declaration = "-- mergelint: immutable kiln(built_on)";

std::string load(const std::string& more = "") {
  return "\xEF\xBB\xBF-- größe\r\nMERGE INTO kiln t USING firing s ON t.id = s.id" + more +
         "\r\nWHEN MATCHED THEN UPDATE SET heat = s.heat;";
}

std::string fixed_load() { return load(" AND t.built_on = s.built_on"); }

struct Fixing : Shell {
  Fixing() {
    write("mergelint.toml", "");
    write("tables.sql", tables);
    write("load.sql", load());
  }

  void declare() const { write("declarations.sql", declaration); }
};

TEST_CASE_METHOD(Fixing, "a fix waits for its declaration, and then touches no other byte") {
  const Ran waiting = run("mergelint fix");
  CHECK(holds(waiting.out, declaration));
  CHECK(read("load.sql") == load());

  declare();
  const Ran applied = run("mergelint fix load.sql");
  CAPTURE(applied.out);
  CHECK(applied.status == 0);
  CHECK(read("load.sql") == fixed_load());
  for (const char* said : {"rests on: ", "no difference in ", "partitions scanned: ", "Applied 1 fix in 1 file."}) {
    CHECK(holds(applied.out, said));
  }
  CHECK(holds(run("mergelint fix").out, "No file was changed."));
}

TEST_CASE_METHOD(Fixing, "--unsafe does not wait") {
  CHECK(holds(run("mergelint fix --unsafe").out, "unsafe: "));
  CHECK(read("load.sql") == fixed_load());
}

TEST_CASE_METHOD(Fixing, "--diff writes nothing, and its patch applies") {
  declare();
  CHECK(run("mergelint fix --diff > change.patch").status == 1);
  CHECK(read("load.sql") == load());
  CHECK(run("git apply change.patch").status == 0);
  CHECK(read("load.sql") == fixed_load());
  const Ran again = run("mergelint fix --diff");
  CHECK(again.status == 0);
  CHECK(again.out.empty());
}

TEST_CASE_METHOD(Fixing, "standard input goes to standard output, fixed or not") {
  CHECK(run("mergelint fix - < load.sql").out == load());
  declare();
  CHECK(run("mergelint fix - --stdin-filename load.sql < load.sql").out == fixed_load());
  CHECK(read("load.sql") == load());
}

TEST_CASE_METHOD(Fixing, "an ignored finding is not fixed") {
  declare();
  const std::string text = "-- mergelint: ignore missing-pruning-column\n" + load().substr(3);
  write("load.sql", text);
  CHECK(holds(run("mergelint fix").out, "1 finding ignored by comments"));
  CHECK(read("load.sql") == text);
}

TEST_CASE_METHOD(Fixing, "a versioned migration is edited only when asked, and dbt's output never") {
  declare();
  write("V2__load.sql", load());
  CHECK(holds(run("mergelint fix").out, "not fixed: V2__load.sql: a versioned migration"));
  CHECK(read("V2__load.sql") == load());
  run("mergelint fix --migrations");
  CHECK(read("V2__load.sql") == fixed_load());

  write("dbt_project.yml", "name: works");
  write("target/run/load.sql", load());
  CHECK(holds(run("mergelint fix --migrations target").out, "dbt writes this file"));
  CHECK(read("target/run/load.sql") == load());
}

TEST_CASE_METHOD(Fixing, "a read-only file is named and keeps its finding, and the others are fixed") {
  declare();
  write("locked.sql", load());
  const Ran ran = run("chmod a-w locked.sql && mergelint fix");
  CHECK(ran.status == 2);
  CHECK(holds(ran.err, "locked.sql: left unchanged"));
  CHECK(holds(ran.out, "Applied 1 fix in 1 file."));
  CHECK(holds(ran.out, "1 with a safe fix"));
  CHECK(read("locked.sql") == load());
  CHECK(read("load.sql") == fixed_load());
}

}  // namespace
}  // namespace mergelint::test
