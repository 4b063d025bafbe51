#include "driver/baseline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "project/git/history.hpp"
#include "project/paths.hpp"
#include "text/ascii.hpp"
#include "text/atomic_write.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"
#include "text/split.hpp"

namespace mergelint::driver {
namespace {

using Json = nlohmann::ordered_json;

/// One line for each entry, so that changes to a baseline merge well.
std::string line_of(const Identity& entry) {
  const Json value = {{"path", entry.path}, {"rule", entry.rule}, {"target", entry.target}, {"code", entry.code}};
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Identity entry_of(const Json& value) {
  const auto text = [&](const char* key) { return value.at(key).get<std::string>(); };
  return {text("path"), text("rule"), text("target"), text("code")};
}

/// The entry as it will be read back: bytes of a name that are not UTF-8 are replaced when it is written.
Identity as_stored(const Identity& entry) { return entry_of(Json::parse(line_of(entry))); }

std::string stored_path(const project::Document& document) { return as_stored({.path = document.lasting_path()}).path; }

/// Version 1 had the paths of a submodule's files from the submodule's own root.
constexpr int current_version = 2;

std::multiset<Identity> entries_of(const SourceFile& file, int* version = nullptr) {
  // Copying a JSON value recurses, so refuse nesting that could overflow the stack.
  const auto check_depth = [&](int depth, Json::parse_event_t /*event*/, const Json& /*parsed*/) {
    if (depth > 256) throw InputError(file.path() + ": not a baseline: it is nested too deeply");
    return true;
  };
  try {
    const Json whole = Json::parse(file.text(), check_depth);
    if (whole.at("version") != 1 && whole.at("version") != current_version)
      throw InputError(file.path() + ": a baseline of a later version of mergelint");
    if (version != nullptr) *version = whole.at("version").get<int>();
    std::multiset<Identity> entries;
    for (const Json& value : whole.at("baseline")) entries.insert(entry_of(value));
    return entries;
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError(fmt::format("{}: not a baseline:{}", file.path(), cause.substr(cause.find(']') + 1)));
  }
}

/// The entries of a baseline that may be missing, or broken by merge conflict markers, whose intact lines are then
/// read. Throws InputError for a file that is no baseline, so that it is not overwritten.
std::multiset<Identity> salvaged_entries(const std::string& path) {
  if (project::kind_of(path) != project::PathKind::File) return {};
  const auto file = SourceFile::read(path);
  try {
    return entries_of(*file);
  } catch (const InputError&) {
    const auto is_shallow = [](int depth, Json::parse_event_t /*event*/, const Json& /*parsed*/) { return depth < 2; };
    std::multiset<Identity> entries;
    bool has_head = trim(file->text()).empty();
    for (std::string_view line : split(file->text(), "\r\n")) {
      line = trim(line);
      has_head =
          has_head || (line.starts_with("{\"version\": ") && line.find(", \"baseline\": [") != std::string_view::npos);
      if (line.ends_with(',')) line.remove_suffix(1);
      const Json value = Json::parse(line, is_shallow, false);
      const auto has = [&](const char* key) { return value.contains(key) && value[key].is_string(); };
      if (has("path") && has("rule") && has("target") && has("code")) entries.insert(entry_of(value));
    }
    if (!has_head) throw InputError(path + ": left unchanged: it is not a baseline");
    return entries;
  }
}

/// The folder from which the entries' paths start, for a file or folder at this location.
std::string base_of(const std::string& location) {
  const std::string root = project::repository_of(location, project::working_folder());
  return root.empty() ? project::working_folder() : root;
}

bool is_missing(const std::string& location) { return project::kind_of(location) == project::PathKind::Missing; }

/// Whether the entry is of this very finding, in a file that is gone.
bool has_moved(const Identity& entry, const Identity& finding, const project::Document& document) {
  if (entry.code != finding.code || entry.rule != finding.rule) return false;
  // A model's table is named after its file.
  const bool is_renamed_model =
      document.is_derived() && to_lower(project::name_of(entry.path)).starts_with(entry.target + ".");
  if (entry.target != finding.target && !is_renamed_model) return false;
  return is_missing(project::absolute_path(entry.path, base_of(document.location())));
}

/// Takes out the entries that this run replaces: those of the files and rules that it checked, and those whose file is
/// gone from one of its folders.
void erase_checked(std::multiset<Identity>& entries, const Outcome& outcome, const project::Workspace& workspace,
                   const RuleFilter& filter) {
  std::map<std::string, std::vector<ActiveRule>> checked;
  for (const FileOutcome& file : outcome.files) {
    if (!file.partial) checked[stored_path(*file.document)] = active_rules(filter, *file.document);
  }
  for (const project::Document* document : outcome.settings)
    checked[stored_path(*document)] = active_rules(filter, *document);
  std::map<std::string, std::string> folder_bases;
  for (const std::string& location : workspace.given()) {
    if (project::kind_of(location) == project::PathKind::Folder) folder_bases[location] = base_of(location);
  }
  std::erase_if(entries, [&](const Identity& entry) {
    if (checked.contains(entry.path)) return find_active(checked[entry.path], entry.rule) != nullptr;
    return std::ranges::any_of(folder_bases, [&](const auto& folder) {
      const std::string location = project::absolute_path(entry.path, folder.second);
      return project::path_under(folder.first, location) && is_missing(location);
    });
  });
}

}  // namespace

Baseline::Baseline(const Outcome& outcome) {
  for (const FileOutcome& file : outcome.files) {
    for (Identity& identity : identities(file)) entries_.insert(std::move(identity));
  }
}

Baseline Baseline::read(const std::string& path) {
  Baseline baseline;
  baseline.entries_ = entries_of(*SourceFile::read(path), &baseline.version_);
  return baseline;
}

size_t Baseline::update(const std::string& path, const Outcome& outcome, const project::Workspace& workspace,
                        const RuleFilter& filter) const {
  std::multiset<Identity> entries = salvaged_entries(path);
  if (!entries.empty()) erase_checked(entries, outcome, workspace, filter);
  // A file that was checked in part keeps its entries, and gains only those that it lacks.
  for (const Identity& entry : entries_) entries.extract(as_stored(entry));
  const size_t kept = entries.size();
  entries.insert(entries_.begin(), entries_.end());
  std::string lines;
  for (const Identity& entry : entries) lines.append(lines.empty() ? "\n  " : ",\n  ").append(line_of(entry));
  write_output_file(path, fmt::format("{{\"version\": {}, \"baseline\": [{}\n]}}\n", current_version, lines),
                    "\"baseline\"", "a baseline");
  return kept;
}

void Baseline::hide_from(Outcome& outcome) const {
  std::multiset<Identity> left;
  for (const Identity& entry : entries_) left.insert(version_ == 0 ? as_stored(entry) : entry);
  const auto hide = [&](const auto& take) {
    for (FileOutcome& file : outcome.files) {
      if (left.empty()) return;
      const std::vector<Identity> known = identities(file);
      size_t index = 0;
      outcome.baselined += std::erase_if(
          file.findings, [&](const PlacedFinding&) { return take(as_stored(known[index++]), *file.document); });
    }
  };
  hide([&](const Identity& own, const project::Document&) { return !left.extract(own).empty(); });
  hide([&](Identity own, const project::Document& document) {
    const std::string_view root = project::nearest_holding(project::parent_of(document.location()), ".git");
    if (version_ != 1 || root.empty()) return false;
    own.path = *project::path_under(root, document.location());
    return !left.extract(own).empty();
  });
  hide([&](const Identity& own, const project::Document& document) {
    const auto entry = std::ranges::find_if(left, [&](const Identity& old) { return has_moved(old, own, document); });
    if (entry == left.end()) return false;
    left.erase(entry);
    return true;
  });
}

}  // namespace mergelint::driver
