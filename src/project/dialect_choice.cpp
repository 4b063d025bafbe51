#include "project/dialect_choice.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>

#include "project/paths.hpp"
#include "project/spelling.hpp"
#include "project/word_filter.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"
#include "text/split.hpp"

namespace mergelint::project {
namespace {

constexpr std::string_view comment_openers[] = {"--", "//", "/*", "/**", "#", "{#-"};
constexpr std::string_view sqlfluff_files[] = {"pyproject.toml", ".sqlfluff", "tox.ini", "setup.cfg"};
constexpr std::string_view requirement_files[] = {"requirements.txt", "pyproject.toml", "Pipfile"};

std::string_view leading_word(std::string_view text) {
  const auto* const end = std::ranges::find_if_not(text, [](char c) { return is_letter(c) || is_digit(c); });
  return {text.begin(), end};
}

std::string_view without_leading(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

/// The word after `tool dialect` at the start of a comment.
std::optional<std::string_view> commented_name(std::string_view text, std::string_view tool) {
  for (size_t at = 0; (at = find_ignoring_case(text, tool)) != std::string_view::npos;) {
    const std::string_view before = trim(text.substr(0, at));
    text = without_leading(text.substr(at + tool.size()), " \t");
    const bool in_comment = std::ranges::any_of(comment_openers, [&](auto opener) { return before.ends_with(opener); });
    if (const std::string_view word = leading_word(text); in_comment && equals_ignoring_case(word, "dialect")) {
      return leading_word(without_leading(text.substr(word.size()), " \t:="));
    }
  }
  return std::nullopt;
}

/// Reads the INI and the TOML form alike.
std::optional<Dialect> sqlfluff_dialect(std::string_view text) {
  bool in_core = false;
  for (std::string_view line : split(text, "\r\n")) {
    line = trim(line);
    if (line.starts_with('[')) {
      in_core = line.starts_with("[sqlfluff]") || line.starts_with("[tool.sqlfluff.core]");
    } else if (const auto words = split(line, " \t=:\"'"); in_core && words.size() > 1 && words[0] == "dialect") {
      return find_dialect(words[1]);
    }
  }
  return std::nullopt;
}

std::optional<Dialect> profile_dialect(std::string_view folder) {
  const std::string profiles = text_or_nothing(join_path(folder, "profiles.yml"));
  if (profiles.empty()) return std::nullopt;
  try {
    const auto name = YAML::Load(text_or_nothing(join_path(folder, "dbt_project.yml")))["profile"].as<std::string>();
    const YAML::Node profile = YAML::Load(profiles)[name];
    const YAML::Node outputs = profile["outputs"];
    // The target's name is often a template; any output will do then.
    if (const YAML::Node target = outputs[profile["target"].as<std::string>("default")]) {
      return find_dialect(target["type"].as<std::string>());
    }
    if (outputs.size() == 0) return std::nullopt;
    return find_dialect(outputs.begin()->second["type"].as<std::string>());
  } catch (const YAML::Exception&) {
    return std::nullopt;
  }
}

/// From a package such as dbt-bigquery, if only one adapter is named.
std::optional<Dialect> adapter_dialect(std::string_view requirements) {
  std::set<Dialect> found;
  for (const std::string_view word : split(requirements, " \t\r\n\"',[")) {
    if (!word.starts_with("dbt-")) continue;
    if (const auto dialect = find_dialect(leading_word(word.substr(4)))) found.insert(*dialect);
  }
  return found.size() == 1 ? std::optional(*found.begin()) : std::nullopt;
}

DialectChoice stated_by(Dialect dialect, std::string_view source) {
  return {dialect, true, fmt::format("from {}", source)};
}

}  // namespace

std::optional<DialectChoice> dialect_in_comment(const SourceFile& file) {
  std::optional<Dialect> dialect;
  if (const auto name = commented_name(file.text(), "mergelint:")) {
    try {
      dialect = require_dialect(*name);
    } catch (const InputError& error) {
      const auto at = static_cast<uint32_t>(name->data() - file.text().data());
      const Place place = file.place(at, at);
      throw InputError(fmt::format("{}:{}:{}: {}", file.path(), place.line, place.column, error.what()));
    }
  } else if (const auto theirs = commented_name(file.text(), "sqlfluff:")) {
    dialect = find_dialect(*theirs);
  }
  return dialect ? std::optional(stated_by(*dialect, "a comment")) : std::nullopt;
}

std::optional<DialectChoice> dialect_of_other_tools(std::string_view folder) {
  for (const std::string_view name : sqlfluff_files) {
    if (const auto dialect = sqlfluff_dialect(text_or_nothing(join_path(folder, name))))
      return stated_by(*dialect, name);
  }
  if (!holds(folder, "dbt_project.yml")) return std::nullopt;
  if (const auto dialect = profile_dialect(folder)) return stated_by(*dialect, "profiles.yml");
  for (const std::string_view name : requirement_files) {
    if (const auto dialect = adapter_dialect(text_or_nothing(join_path(folder, name))))
      return stated_by(*dialect, name);
  }
  return std::nullopt;
}

}  // namespace mergelint::project
