#include "shell.hpp"
#include "support/catch.hpp"

namespace mergelint::test {
namespace {

constexpr std::string_view ferries =
    "CREATE TABLE ferry (id INT NOT NULL, name TEXT, fare DECIMAL(7,2), launched DATE, berth TEXT DEFAULT 'A');\n";

/// The rows of `ferry` as compact JSON, or the error.
std::string load(std::string_view ddl, const std::string& file, std::string_view bytes, std::string_view query = "*") {
  const Shell shell;
  shell.write("load.sql", std::string(ddl) + "SELECT " + std::string(query) + " FROM ferry;");
  shell.write(file, bytes);
  const Ran ran = shell.run("mergelint run load.sql --format json --table ferry=" + file);
  if (ran.status != 0) return std::to_string(ran.status) + " " + ran.err + ran.out;
  std::string rows = ran.out.substr(ran.out.rfind("\"rows\":"));
  std::erase_if(rows, [](char c) { return c == ' ' || c == '\n' || c == '"'; });
  return rows.substr(5, rows.find("]]") - 3);
}

TEST_CASE("A data file gives the same rows however it was saved") {
  const std::string rows = "[[1,Tern,1234.50,2019-03-25,A],[2,null,-3.00,2021-04-05,A]]";
  CHECK(load(ferries, "f.csv", "id,name,fare,launched\n1,Tern,1234.5,2019-03-25\n2,,-3,2021-04-05\n") == rows);
  CHECK(load(ferries, "f.csv",
             "Fleet\r\n\r\nID;Fare;Name;Launched;\r\n1,0;1.234,5;Tern;25.03.2019;\r\n2;3-;;5.4.2021;") == rows);
  CHECK(load(ferries, "f.txt", "id, name, fare, launched\n1, Tern, \"1,234.5\", 3/25/2019\n2, \\N, (3), 4/5/2021") ==
        rows);
  const std::string first = R"({"id":1,"name":"Tern","fare":1234.5,"launched":"2019-03-25"})";
  const std::string second = R"({"launched":"5 Apr 2021","id":"2","fare":-3,"name":null})";
  CHECK(load(ferries, "f.jsonl", first + "\n\n" + second) == rows);
  CHECK(load(ferries, "f.json", "[\n" + first + ",\n" + second + "\n]\n") == rows);
}

TEST_CASE("A table without DDL takes its types from the values") {
  CHECK(load("", "f.csv", "id,Call sign,fare,launched\n9,007,1.5,2019-03-25\n10,010,2.25,2021-04-05\n",
             "MAX(id), MIN(call_sign), SUM(fare), MAX(launched) + 1") == "[[10,007,3.75,2021-04-06]]");
}

TEST_CASE("A value that turns a column of numbers into text is pointed out") {
  const Shell shell;
  shell.write("f.csv", "fare\n1\n2\nTotal\n");
  shell.write("load.sql", "SELECT * FROM ferry;");
  CHECK(holds(shell.run("mergelint run load.sql --table ferry=f.csv").err,
              "f.csv:4: 'Total' makes fare a column of text"));
}

TEST_CASE("A lone variant column takes each JSON record whole") {
  CHECK(load("CREATE TABLE ferry (doc VARIANT);", "f.jsonl", R"({"crew":[{"age":31}]})", "doc:crew[0].age") ==
        "[[31]]");
}

TEST_CASE("Text that spells no name is an error, wherever a name is read from it") {
  CHECK(holds(load("", "f.csv", "id,\xC2\xA0\n1,2\n"), "f.csv:1: column 2 has values but no name"));
  const Shell shell;
  shell.write("load.sql", "CREATE TABLE ferry (id INT); SELECT SYSTEM$CLUSTERING_INFORMATION(' ');");
  shell.write("f.csv", "id\n1\n");
  CHECK(holds(shell.run("mergelint run load.sql --table .=f.csv").err, "--table needs NAME=FILE"));
  CHECK(shell.run("mergelint run load.sql").status == 1);
}

TEST_CASE("A bad or doubtful value stops the run, and is named by its line") {
  CHECK(
      holds(load(ferries, "f.csv", "id,fare\n1,2\n2,free\n"), "2 error: f.csv:3: column fare: 'free' is not a number"));
  CHECK(holds(load(ferries, "f.csv", "id\n1.5\n"), "f.csv:2: column id: '1.5' is not a whole number"));
  CHECK(holds(load(ferries, "f.csv", "id,name\n1,a\n,b\n"), "f.csv:3: column id: it is NOT NULL"));
  CHECK(
      holds(load(ferries, "f.csv", "id,launched\n1,03/04/2025\n"), "f.csv:2: column launched: '03/04/2025' may have"));
  CHECK(holds(load(ferries, "f.csv", "id;fare\n1;1,234\n"), "f.csv:2: column fare: the comma in '1,234'"));
  CHECK(holds(load(ferries, "f.csv", "1,Tern\n2,Gull\n"), "f.csv:1: expected the names of columns of ferry"));
  CHECK(holds(load(ferries, "f.jsonl", "{\"id\":1}\n{\"id\":}\n"), "f.jsonl:2: this is not a JSON record"));
}

}  // namespace
}  // namespace mergelint::test
