#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "cli/shell.hpp"
#include "support/catch.hpp"

namespace mergelint::test {

/// A git repository, and what the commands say of it in a few words.
struct Repository : Shell {
  Repository() { REQUIRE(run("git init -q .").status == 0); }

  void commit() const { REQUIRE(run("git add -A && git commit -qm change").status == 0); }
  nlohmann::json json(const std::string& arguments) const {
    return nlohmann::json::parse(run("mergelint " + arguments + " --format json").out);
  }
  /// One field of each item of a list in the report, with blanks between.
  std::string each(const std::string& arguments, const char* list, const char* field) const {
    const nlohmann::json report = json(arguments);
    std::string all;
    for (const nlohmann::json& item : report.at(list))
      all += (all.empty() ? "" : " ") + (item.at(field).is_null() ? "null" : item.at(field).get<std::string>());
    return all;
  }
  std::string targets(const std::string& arguments) const { return each("check " + arguments, "merges", "target"); }
  std::string rules(const std::string& arguments = "") const { return each("check " + arguments, "findings", "rule"); }
  std::string keys() const { return each("check", "merges", "source_key"); }
};

inline std::string load_of(const std::string& target, const std::string& source) {
  return "MERGE INTO " + target + " t USING " + source +
         " s ON t.id = s.id WHEN MATCHED THEN UPDATE SET heat = s.heat;\n";
}

}  // namespace mergelint::test
