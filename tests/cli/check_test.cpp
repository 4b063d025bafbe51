#include <nlohmann/json.hpp>

#include "cli/shell.hpp"
#include "support/catch.hpp"

namespace mergelint::test {
namespace {

using Json = nlohmann::json;

constexpr const char* faulty = R"(MERGE INTO kiln t
USING (SELECT kiln_id, shelf, MAX(heat) AS heat FROM firing GROUP BY kiln_id, shelf) s
ON t.kiln_id = s.kiln_id
WHEN MATCHED THEN UPDATE SET heat = s.heat;
)";

constexpr const char* unproven =
    "MERGE INTO kiln t USING firing s ON t.id = s.id WHEN MATCHED THEN UPDATE SET heat = s.heat;\n";

struct Checking : Shell {
  Json json(const std::string& arguments) const { return Json::parse(run("mergelint check " + arguments).out); }
  int status(const std::string& arguments) const { return run("mergelint check " + arguments).status; }
};

TEST_CASE_METHOD(Checking, "JSON gives each finding and each MERGE") {
  write("loads/kiln.sql", faulty);
  const Json report = json("--format json");
  REQUIRE(report["findings"].size() == 1);
  const Json& finding = report["findings"][0];
  CHECK(finding["rule"] == "multi-match");
  CHECK(finding["severity"] == "warning");
  CHECK(finding["path"] == "loads/kiln.sql");
  CHECK(finding["line"] == 2);
  CHECK(finding["fix"].is_null());
  CHECK(holds(finding["witness"]["sql"].get<std::string>(), "MERGE INTO"));
  CHECK(report["merges"] == Json::parse(R"([{"path": "loads/kiln.sql", "line": 1, "target": "kiln", "form": "merge",
      "status": "analysed", "reason": null, "source_key": "evidence", "dialect": "snowflake",
      "dialect_reason": "the default"}])"));
}

TEST_CASE_METHOD(Checking, "a witness is shown as a script only when asked") {
  write("a.sql", faulty);
  CHECK_FALSE(holds(run("mergelint check").out, "INSERT INTO firing"));
  CHECK(holds(run("mergelint check --witness-sql").out, "INSERT INTO firing"));
}

TEST_CASE_METHOD(Checking, "a file of many MERGEs is checked in parts, and each finding keeps its MERGE") {
  std::string text;
  for (int count = 0; count < 260; ++count)
    text += "MERGE INTO kiln t USING firing s ON FALSE WHEN MATCHED THEN DELETE;\n";
  write("a.sql", text + "MERGE INTO kiln t USING;\n");
  const Ran ran = run("mergelint check --select unparsed-merge -j 2");
  CHECK(holds(ran.out, "--> a.sql:261:"));
  CHECK_FALSE(holds(ran.out, "skipped: "));
  CHECK(holds(ran.out, "260 analysed, 1 skipped"));
}

TEST_CASE_METHOD(Checking, "the exit status follows the levels, the flags and the configuration") {
  write("a.sql", faulty);
  write("b.sql", unproven);
  CHECK(status("") == 1);
  CHECK(status("--fail-on error") == 0);
  CHECK(status("--fail-on never") == 0);
  CHECK(status("b.sql") == 0);
  CHECK(status("b.sql --fail-on info") == 1);
  CHECK(status("--ignore unparsed-merge,multi-match a.sql") == 0);
  CHECK(status("--select unparsed-merge a.sql") == 0);

  write("mergelint.toml",
        "[rules]\nmulti-match = 'off'\n[[overrides]]\npaths = 'b.sql'\nrules.unproven-source-key = 'error'");
  CHECK(status("a.sql") == 0);
  CHECK(status("a.sql --select multi-match") == 1);
  CHECK(status("--fail-on error") == 1);
}

TEST_CASE_METHOD(Checking, "a file that cannot be read is named, and the others are checked") {
  write("a.sql", faulty);
  const Ran ran = run("mergelint check gone.sql a.sql");
  CHECK(ran.status == 2);
  CHECK(ran.err == "error: gone.sql: No such file or directory\n");
  CHECK(holds(ran.out, "warning[multi-match]"));
}

TEST_CASE_METHOD(Checking, "bad usage names its cause and the nearest right word") {
  const auto [arguments, cause] = GENERATE(table<const char*, const char*>({
      {"chek", "did you mean 'check'?"},
      {"check --dialet=trino", "unknown flag '--dialet'; did you mean '--dialect'?"},
      {"check --dialect postgress", "did you mean 'postgres'?"},
      {"check --dialect mysql", "expected one of: snowflake, "},
      {"check --select multimatch", "did you mean 'multi-match'?"},
      {"check --format xml", "expected one of: text, json, sarif"},
      {"check --jobs 0", "--jobs takes a whole number"},
      {"check --dialect", "--dialect"},
      {"check --schema gone", "gone: No such file or directory"},
      {"check --config gone.toml", "gone.toml: No such file or directory"},
      {"check --baseline gone.json", "gone.json: No such file or directory"},
      {"rules multimatch", "did you mean 'multi-match'?"},
      {"", "no command"},
  }));
  const Ran ran = run(std::string("mergelint ") + arguments);
  CAPTURE(arguments, ran.err);
  CHECK(ran.status == 2);
  CHECK(ran.out.empty());
  CHECK(holds(ran.err, cause));
}

TEST_CASE_METHOD(Checking, "a MERGE that is cut short is counted and named, even with its rule off") {
  write("a.sql", "SELECT 1;\nMERGE INTO kiln t USING firing s ON");
  CHECK(status("") == 1);
  const Ran ran = run("mergelint check --ignore unparsed-merge");
  CHECK(holds(ran.out, "skipped: a.sql:2: "));
  CHECK(holds(ran.out, "1 MERGE found in 1 file: 0 analysed, 1 skipped."));
}

TEST_CASE_METHOD(Checking, "standard input is checked in the project of its file name") {
  write("mergelint.toml", "");
  write("ddl/firing.sql", "-- mergelint: unique firing(id)");
  write("input.txt", unproven);
  write("loads/a.sql", faulty);
  const Json merges = json("--format json --stdin-filename loads/a.sql - < input.txt")["merges"];
  CHECK(merges[0]["path"] == "loads/a.sql");
  CHECK(merges[0]["source_key"] == "declared");
  CHECK(json("--format json <(cat input.txt)")["merges"].size() == 1);
}

TEST_CASE_METHOD(Checking, "many infos of one rule fold, and threads do not change the output") {
  for (const char* name : {"a.sql", "b.sql", "c.sql", "d.sql", "e.sql"}) write(name, unproven);
  const std::string folded = run("mergelint check").out;
  CHECK(holds(folded, "(and 4 more); mergelint probe measures it"));
  CHECK_FALSE(holds(folded, "--> b.sql"));
  const std::string whole = run("mergelint check -v -j 1").out;
  CHECK(holds(whole, "--> e.sql"));
  CHECK(run("mergelint check -v -j 4").out == whole);
  CHECK(holds(run("mergelint check --statistics").out, "unproven-source-key  5"));

  for (const char* name : {"a.sql", "b.sql", "c.sql", "d.sql", "e.sql"}) {
    write(name,
          "MERGE INTO kiln t USING (SELECT id FROM north UNION ALL SELECT id FROM south) s ON t.id = s.id\n"
          "WHEN MATCHED THEN UPDATE SET heat = 0;");
  }
  CHECK(holds(run("mergelint check").out, "info[multi-match]: 4 more in 4 files"));
}

TEST_CASE_METHOD(Checking, "odd names stay text in every format") {
  write("a,b: 100%\n\x1b[31m\xff.sql", faulty);
  const std::string text = run("mergelint check").out;
  CHECK(holds(text, R"(--> a,b: 100%\n\x1b[31m\xff.sql:2:)"));
  CHECK_FALSE(holds(text, "\x1b"));

  const std::string github = run("mergelint check --format github").out;
  CHECK(github.starts_with("::warning file=a%2Cb%3A 100%25%0A"));
  CHECK(github.find('\n') == github.size() - 1);

  const Json sarif = json("--format sarif")["runs"][0];
  const Json& result = sarif["results"][0];
  CHECK(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] ==
        "a%2Cb%3A%20100%25%0A%1B%5B31m%FF.sql");
  CHECK(sarif["tool"]["driver"]["rules"][result["ruleIndex"].get<size_t>()]["id"] == "multi-match");

  CHECK(json("--format gitlab")[0]["severity"] == "major");
  CHECK(status("--write-baseline known.json") == 0);
  CHECK(status("--baseline known.json") == 0);
}

TEST_CASE_METHOD(Checking, "a name in a SARIF message makes no placeholder and no link") {
  const auto message = [this](const std::string& table) {
    write("a.sql", "MERGE INTO \"" + table + "\" t USING firing s ON t.id = s.id WHEN MATCHED THEN UPDATE SET a = 1;");
    return json("--format sarif")["runs"][0]["results"][0]["message"]["text"].get<std::string>();
  };
  CHECK(holds(message("kiln[1]{0}"), "kiln[1]{{0}}"));
  CHECK(holds(message("[kiln](1)"), R"(\[kiln\](1))"));
}

TEST_CASE_METHOD(Checking, "a closed pipe is no error, and a full disk is one") {
  write("a.sql", faulty);
  const Ran piped = run("set -o pipefail; mkfifo gone; exec 3<>gone 4>gone 3<&-; mergelint check >&4");
  CHECK(piped.status == 1);
  CHECK(piped.err.empty());
  const Ran full = run("mergelint check > /dev/full");
  CHECK(full.status == 2);
  CHECK(holds(full.err, "cannot write to standard output"));
}

TEST_CASE_METHOD(Checking, "a baseline survives moved lines and reformatting, and hides no new finding") {
  write("a.sql", faulty);
  const Json fingerprint = json("--format gitlab")[0]["fingerprint"];
  CHECK(status("--write-baseline known.json") == 0);
  const std::string reformatted = R"(-- moved
merge into KILN as t
using (
  select kiln_id, shelf, max(heat) as heat from firing
  group by
    kiln_id,
    SHELF
) as s on t.kiln_id = s.kiln_id
when matched then update set heat = s.heat;
)";
  write("a.sql", reformatted);
  CHECK(status("--baseline known.json") == 0);
  CHECK(json("--format gitlab")[0]["fingerprint"] == fingerprint);

  write("a.sql", reformatted + faulty);
  CHECK(json("--baseline known.json --format json")["findings"].size() == 1);
  const Json both = json("--format gitlab");
  CHECK(both[0]["fingerprint"] != both[1]["fingerprint"]);

  CHECK(status("--write-baseline a.sql") == 2);
  CHECK(read("a.sql") == reformatted + faulty);
}

TEST_CASE_METHOD(Checking, "writing a baseline keeps the entries that the run did not check") {
  const auto paths_after = [this](const std::string& command) {
    REQUIRE(run(command).status == 0);
    std::string paths;
    const Json known = Json::parse(read("known.json"));
    for (const Json& entry : known["baseline"]) paths += entry["path"].get<std::string>() + " ";
    return paths;
  };
  const std::string record = "mergelint check --write-baseline known.json ";
  for (const char* name : {"a.sql", "b.sql", "sub/c.sql", "sub/d.sql"}) write(name, faulty);
  const std::string all = "a.sql b.sql sub/c.sql sub/d.sql ";
  CHECK(paths_after("git init -q . && git add . && git commit -qm one && " + record) == all);
  for (const char* part : {"--changed-since HEAD", "a.sql", "sub", "--select lossy-key", "--ignore multi-match"})
    CHECK(paths_after(record + part) == all);
  CHECK(holds(run(record + "a.sql").err, "Recorded 1 finding in known.json, and kept 3 that this run did not check."));
  CHECK(paths_after("sed -i '2i <<<<<<< HEAD' known.json && " + record + "a.sql") == all);

  write("a.sql", "SELECT 1;");
  CHECK(paths_after(record + "--changed-since HEAD") == "b.sql sub/c.sql sub/d.sql ");
  CHECK(paths_after("rm b.sql sub/c.sql && cd sub && mergelint check --write-baseline ../known.json") ==
        "b.sql sub/d.sql ");
  CHECK(paths_after(record) == "sub/d.sql ");
}

TEST_CASE_METHOD(Checking, "--changed-since takes committed, edited and new files") {
  for (const char* name : {"same.sql", "committed.sql", "edited ü.sql"}) write(name, unproven);
  CHECK(status("--changed-since HEAD") == 2);
  REQUIRE(run("git init -q . && git add . && git commit -qm one && git tag start && "
              "echo >> committed.sql && git commit -qam two && echo >> 'edited ü.sql' && cp same.sql new.sql")
              .status == 0);
  std::vector<std::string> paths;
  const Json report = json("--changed-since start --format json");
  for (const Json& merge : report["merges"]) paths.push_back(merge["path"]);
  CHECK(paths == std::vector<std::string>{"committed.sql", "edited ü.sql", "new.sql"});
  CHECK(status("--changed-since nowhere") == 2);
}

}  // namespace
}  // namespace mergelint::test
