#include "report/generation.hpp"

#include <fmt/format.h>

#include "report/json_value.hpp"

namespace mergelint::report {

std::string render_generation_remarks(const driver::Generation& generation, const Palette& palette) {
  std::string text;
  for (const std::string& note : generation.notes) {
    text += fmt::format("{}: {}\n", palette.paint(Tone::Info, "note"), printable(note));
  }
  for (const std::string& error : generation.errors) {
    text += fmt::format("{}: {}\n", palette.paint(Tone::Error, "error"), printable(error));
  }
  return text + fmt::format("Dialect: {} ({}). {}\n", dialect_name(generation.dialect.dialect),
                            printable(generation.dialect.reason),
                            generation.errors.empty() ? "check finds no warning in it." : "Nothing was written.");
}

std::string render_generation_json(const driver::Generation& generation) {
  Json columns = Json::array();
  for (const driver::Generation::Column& column : generation.columns) {
    columns.push_back({{"name", column.name}, {"role", column.role}, {"origin", text_or_null(column.origin)}});
  }
  return json_text({{"version", 1},
                    {"dialect", dialect_name(generation.dialect.dialect)},
                    {"sql", text_or_null(generation.sql)},
                    {"columns", columns},
                    {"notes", generation.notes},
                    {"errors", generation.errors}});
}

}  // namespace mergelint::report
