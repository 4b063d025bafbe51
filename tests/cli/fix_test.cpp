#include <fcntl.h>
#include <sys/file.h>

#include <csignal>
#include <filesystem>
#include <future>

#include "cli/shell.hpp"
#include "support/catch.hpp"
#include "text/descriptor.hpp"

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
  for (const char* said : {"rests on: ", "proved for all data", "partitions scanned: ", "Applied 1 fix in 1 file."}) {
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

/// fix writes first.sql and then load.sql, and waits for whoever has a lock on either.
struct Interrupting : Fixing {
  Interrupting() {
    declare();
    write("first.sql", load());
  }

  /// Does `meanwhile` when fix has written one file and not the other.
  template <class Action>
  Ran fix_interrupted_by(const Action& meanwhile) const {
    std::future<Ran> ran;
    {
      const Descriptor held(::open(path("load.sql").c_str(), O_RDWR | O_CLOEXEC));
      REQUIRE(::flock(held.number(), LOCK_EX) == 0);
      ran = std::async(std::launch::async, [&] { return run("bash -c 'echo $$ > pid; exec mergelint fix'; exit $?"); });
      while (read("first.sql") == load() && ran.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready) {
      }
      meanwhile();
    }
    return ran.get();
  }

  std::string hidden_files() const { return run("ls -A | grep '^[.]'").out; }
};

TEST_CASE_METHOD(Interrupting, "when fix is killed, each file is old or new, and the next run goes on") {
  CHECK(fix_interrupted_by([&] { run("kill -KILL $(cat pid)"); }).status == 128 + SIGKILL);
  CHECK(read("first.sql") == fixed_load());
  CHECK(read("load.sql") == load());
  CHECK(hidden_files().empty());
  CHECK(holds(run("mergelint fix").out, "Applied 1 fix in 1 file."));
  CHECK(read("load.sql") == fixed_load());
}

TEST_CASE_METHOD(Interrupting, "an edit that is made while fix runs is kept") {
  const bool in_place = GENERATE(false, true);
  const std::string edited = load() + "\r\n-- a second thought";
  const Ran ran = fix_interrupted_by(
      [&] { std::filesystem::rename(write(in_place ? "load.sql" : "saved", edited), path("load.sql")); });
  CHECK(ran.status == 2);
  CHECK(holds(ran.err, "load.sql: left unchanged: it was edited after it was read"));
  CHECK(read("first.sql") == fixed_load());
  CHECK(read("load.sql") == edited);
  CHECK(hidden_files().empty());
}

TEST_CASE_METHOD(Interrupting, "a file for which there is no room stays old, and the others are fixed") {
  const std::string large = load() + std::string(200'000, ' ');
  write("first.sql", large);
  const Ran ran = run("ulimit -f 100 && mergelint fix");
  CHECK(ran.status == 2);
  CHECK(holds(ran.err, "first.sql: left unchanged: "));
  CHECK((read("first.sql") == large));
  CHECK(read("load.sql") == fixed_load());
  CHECK(hidden_files().empty());
}

TEST_CASE_METHOD(Interrupting, "runs at the same time apply each fix once") {
  for (int copy = 0; copy < 6; ++copy) write("copy" + std::to_string(copy) + ".sql", load());
  const Ran ran = run("for run in 1 2 3; do mergelint fix & done | grep -c '^fixed'");
  CHECK(ran.out == "8\n");
  for (int copy = 0; copy < 6; ++copy) CHECK(read("copy" + std::to_string(copy) + ".sql") == fixed_load());
  CHECK(hidden_files().empty());
}

TEST_CASE_METHOD(Interrupting, "fix clears away what a killed run left, but not what a running one is writing") {
  write(".mergelint-unfinished-1", "MERGE IN");
  write(".mergelint-ignore", "mine");
  const Descriptor in_use(::open(write(".mergelint-unfinished-2", "MERGE IN").c_str(), O_RDWR | O_CLOEXEC));
  REQUIRE(::flock(in_use.number(), LOCK_EX) == 0);
  CHECK(run("mergelint fix").status == 0);
  CHECK(hidden_files() == ".mergelint-ignore\n.mergelint-unfinished-2\n");
}

}  // namespace
}  // namespace mergelint::test
