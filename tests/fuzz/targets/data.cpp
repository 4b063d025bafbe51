// CSV and JSON files of rows, loaded into a new table or into one with a column of each type.

#include "engine/load/data_file.hpp"
#include "fuzz/target.hpp"
#include "syntax/scan/scanner.hpp"

void mergelint::fuzz::run(const Input& input) {
  const auto ddl = SourceFile::from_bytes("tables.sql", R"(CREATE TABLE typed (
      id INT, name VARCHAR(8), price DECIMAL(9, 2), weight FLOAT, day DATE, at TIMESTAMP, live BOOLEAN, extra VARIANT))");
  const script::Script script("tables.sql", syntax::outline(ddl->whole(), input.dialect));
  engine::Session session(input.dialect, {});
  if (input.choice % 2 == 0) session.define(script);
  const auto file = SourceFile::from_bytes("input", input.bytes);
  const engine::Loaded loaded =
      engine::load_data_file(session, input.dialect, syntax::parse_name("typed", input.dialect), *file);
  require(loaded.table != nullptr && loaded.rows <= input.bytes.size(), "the rows are the file's");
}
