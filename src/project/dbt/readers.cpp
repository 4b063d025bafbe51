#include "project/dbt/readers.hpp"

#include <algorithm>
#include <set>

#include "syntax/scan/placeholder.hpp"
#include "text/ascii.hpp"
#include "text/ranges.hpp"
#include "text/source_file.hpp"

namespace mergelint::project::dbt {
namespace {

/// Reads the arguments of a computed ref(), from after its bracket. Gives the literals that it joins to other values,
/// or an empty list if it does more than join. Nullopt if the arguments are plain literals.
std::optional<std::vector<std::string>> joined_literals(std::string_view arguments) {
  std::vector<std::string> literals;
  bool computes = false;
  for (size_t at = 0; at < arguments.size(); ++at) {
    const char c = arguments[at];
    if (c == ')') return computes ? std::optional(std::move(literals)) : std::nullopt;
    if (c == '\'' || c == '"') {
      const size_t end = arguments.find(c, at + 1);
      if (end == std::string_view::npos) break;
      literals.push_back(to_lower(arguments.substr(at + 1, end - at - 1)));
      at = end;
    } else if (!is_space(c)) {
      const bool chooses = is_space(arguments[at - (at > 0 ? 1 : 0)]) &&
                           (arguments.substr(at).starts_with("if ") || arguments.substr(at).starts_with("or "));
      if (chooses || (!syntax::is_name_part(c) && std::string_view("~+.").find(c) == std::string_view::npos)) break;
      computes = true;
    }
  }
  return std::vector<std::string>();
}

}  // namespace

Readers::Readers(const Files& files) : files_(files), model_locations_(files.models_and_snapshots()) {
  for (const std::string& location : model_locations_) templates_.push_back(files.set().file(location));
  for (const auto& [package, macros] : files.macros())
    std::ranges::copy(macros.files(), std::back_inserter(templates_));
  words_ = WordIndex(transformed(templates_, &File::try_words));

  for (const size_t index : words_.holding("ref")) {
    const std::string_view text = templates_[index]->source().text();
    for (size_t at = text.find("ref"); at != std::string_view::npos; at = text.find("ref", at + 1)) {
      const size_t bracket = text.find_first_not_of(" \t\r\n", at + 3);
      if (bracket == std::string_view::npos || text[bracket] != '(' || (at > 0 && syntax::is_name_part(text[at - 1])))
        continue;
      // Skip the definition of a macro named ref, and `x.ref()`: ref() is built in here, so those never run.
      if (text.substr(0, at).ends_with("macro ") || text.substr(0, at).ends_with('.')) continue;
      if (auto literals = joined_literals(text.substr(bracket + 1)))
        computed_.emplace_back(index, std::move(*literals));
    }
  }
}

std::vector<std::string> Readers::of(std::string_view model) const {
  std::set<size_t> found;
  std::vector<size_t> pending;
  const auto add = [&](size_t index) {
    if (found.insert(index).second && index >= model_locations_.size()) pending.push_back(index);
  };
  std::vector<std::string> names{to_lower(model)};
  for (const Described& each : files_.model_entries(model).entries) names.push_back(to_lower(each.name()));
  for (const std::string& name : names) {
    // A variable may hold a ref().
    const Words& in_project = files_.project_file()->summary().words;
    if (in_project.may_hold_any({name}) && in_project.may_hold_any({"ref"})) return model_locations_;
    std::ranges::for_each(words_.holding(name), add);
    for (const auto& [index, literals] : computed_) {
      if (std::ranges::all_of(literals,
                              [&](const std::string& part) { return name.find(part) != std::string_view::npos; }))
        add(index);
    }
  }
  while (!pending.empty()) {
    const File& macros = *templates_[pending.back()];
    pending.pop_back();
    for (const std::string& name : Macros::names_in(macros)) std::ranges::for_each(words_.holding(name), add);
  }
  std::vector<std::string> locations;
  for (const size_t index : found) {
    if (index < model_locations_.size()) locations.push_back(model_locations_[index]);
  }
  return locations;
}

}  // namespace mergelint::project::dbt
