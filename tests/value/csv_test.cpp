#include "value/csv.hpp"

#include "support/catch.hpp"
#include "text/error.hpp"

namespace mergelint {
namespace {

/// The header, then each record after its line number, with a bar after each field.
std::string table_in(const std::string& bytes, const std::vector<std::string>& expected_names = {}) {
  const auto file = SourceFile::from_bytes("pots.csv", bytes);
  std::string text;
  try {
    CsvReader reader(*file, expected_names);
    for (const std::string& name : reader.header()) text.append(name).append("|");
    for (CsvRecord record; reader.next(record);) {
      text.append(" ").append(std::to_string(record.line)).append(":");
      for (const CsvField& field : record.fields) text.append(field.text).append("|");
    }
  } catch (const InputError& error) {
    return error.what();
  }
  return text;
}

TEST_CASE("CSV is read however it was saved") {
  const std::string plain = "pot|litres| 2:fern|3| 3:ivy|12|";
  CHECK(table_in("pot,litres\nfern,3\nivy,12\n") == plain);
  CHECK(table_in("\xEF\xBB\xBFpot,litres\r\nfern,3\r\nivy,12") == plain);
  CHECK(table_in("pot;litres\rfern;3\rivy;12\r;\r\r") == plain);
  CHECK(table_in("pot\tlitres\nfern\t3\nivy\t12\n   \n") == plain);
  CHECK(table_in("\"pot\", \"litres\"\n\"fern\" ,3,\nivy,\"12\"\n") == plain);
  CHECK(table_in("sep=|\npot|a,b,c\nfern|1,2,3\n") == "pot|a,b,c| 3:fern|1,2,3|");
  CHECK(table_in("").empty());
}

TEST_CASE("The separator is the one that the header shares with the rows") {
  CHECK(table_in("pot;litres\nfern;3,5\nivy;1,25\n") == "pot|litres| 2:fern|3,5| 3:ivy|1,25|");
  CHECK(table_in("pot\nfern\nivy; trailing\nmoss\n") == "pot| 2:fern| 3:ivy; trailing| 4:moss|");
}

TEST_CASE("Quoted fields hold separators, quotes and line breaks") {
  CHECK(table_in("a,b\n\"x,\"\"y\"\"\r\nz\",1\n6\" pot,2\n") == "a|b| 2:x,\"y\"\nz|1| 4:6\" pot|2|");
}

TEST_CASE("Titles above the header are passed over") {
  CHECK(table_in("Stock,,\npot,litres,shelf\nfern,3,b\n") == "pot|litres|shelf| 3:fern|3|b|");
  CHECK(table_in("Made,today\n\npot,litres,shelf\nfern,3,b\n") == "pot|litres|shelf| 4:fern|3|b|");
  CHECK(table_in("Made,today\nPot Name,litres\nfern,3\n", {"pot_name"}) == "Pot Name|litres| 3:fern|3|");
}

TEST_CASE("A bad row is named by its line") {
  CHECK(table_in("a,b\n1,2\n3\n") == "pots.csv:3: this row has 1 field, but the header on line 1 has 2");
  CHECK(table_in("a,b\n1,2\n3,4,5\n").starts_with("pots.csv:3: this row has 3 fields"));
  CHECK(table_in("a,b\n1,2\n\"3,4\n5,6\n").starts_with("pots.csv:3: a quoted field is not closed"));
}

}  // namespace
}  // namespace mergelint
