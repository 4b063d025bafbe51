#include "driver/baseline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "project/git.hpp"
#include "project/paths.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/output_file.hpp"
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

/// As it is read back: a name that is not UTF-8 changes on the way.
Identity as_stored(const Identity& entry) { return entry_of(Json::parse(line_of(entry))); }

std::string stored_path(const project::Document& document) {
  return as_stored({.path = project::lasting_path(document)}).path;
}

std::multiset<Identity> entries_of(const SourceFile& file) {
  // Copying a value recurses, so what lies deeper than any baseline's entries is not read.
  const auto check_depth = [&](int depth, Json::parse_event_t /*event*/, const Json& /*parsed*/) {
    if (depth > 256) throw InputError(file.path() + ": not a baseline: it is nested too deeply");
    return true;
  };
  try {
    const Json whole = Json::parse(file.text(), check_depth);
    if (whole.at("version") != 1) throw InputError(file.path() + ": a baseline of a later version of mergelint");
    std::multiset<Identity> entries;
    for (const Json& value : whole.at("baseline")) entries.insert(entry_of(value));
    return entries;
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError(fmt::format("{}: not a baseline:{}", file.path(), cause.substr(cause.find(']') + 1)));
  }
}

/// Of a file that may be missing, or broken by the marks of a merge conflict. Then its whole lines are read.
std::multiset<Identity> salvaged_entries(const std::string& path) {
  if (project::kind_of(path) != project::PathKind::File) return {};
  const auto file = SourceFile::read(path);
  try {
    return entries_of(*file);
  } catch (const InputError&) {
    const auto is_shallow = [](int depth, Json::parse_event_t /*event*/, const Json& /*parsed*/) { return depth < 2; };
    std::multiset<Identity> entries;
    for (std::string_view line : split(file->text(), "\r\n")) {
      line = trim(line);
      if (line.ends_with(',')) line.remove_suffix(1);
      const Json value = Json::parse(line, is_shallow, false);
      const auto has = [&](const char* key) { return value.contains(key) && value[key].is_string(); };
      if (has("path") && has("rule") && has("target") && has("code")) entries.insert(entry_of(value));
    }
    return entries;
  }
}

/// Which entries a run can speak for.
class Coverage {
 public:
  Coverage(const Outcome& outcome, const project::Workspace& workspace, const RuleFilter& filter) {
    for (const project::Document* document : workspace.select().documents) present_.insert(stored_path(*document));
    for (const FileOutcome& file : outcome.files)
      checked_[stored_path(*file.document)] = active_rules(filter, *file.document);
    for (const std::string& location : workspace.given()) {
      if (project::kind_of(location) != project::PathKind::Folder) continue;
      const std::string_view root = project::nearest_holding(location, ".git");
      folders_.push_back({location, root.empty() ? project::working_folder() : std::string(root)});
    }
  }

  bool covers(const Identity& entry) const {
    const auto file = checked_.find(entry.path);
    return file != checked_.end() ? find_active(file->second, entry.rule) != nullptr : is_gone(entry.path);
  }

 private:
  struct Folder {
    std::string location;
    /// Where the entries' paths start.
    std::string base;
  };

  bool is_gone(const std::string& path) const {
    // The path of a submodule's file starts from another base.
    if (present_.contains(path)) return false;
    return std::ranges::any_of(folders_, [&](const Folder& folder) {
      const std::string location = project::absolute_path(path, folder.base);
      return project::path_under(folder.location, location) && project::kind_of(location) == project::PathKind::Missing;
    });
  }

  std::set<std::string> present_;
  std::map<std::string, std::vector<ActiveRule>> checked_;
  std::vector<Folder> folders_;
};

}  // namespace

Baseline::Baseline(const Outcome& outcome) {
  for (const FileOutcome& file : outcome.files) {
    for (Identity& identity : identities(file)) entries_.insert(std::move(identity));
  }
}

Baseline Baseline::read(const std::string& path) {
  Baseline baseline;
  baseline.entries_ = entries_of(*SourceFile::read(path));
  return baseline;
}

size_t Baseline::update(const std::string& path, const Outcome& outcome, const project::Workspace& workspace,
                        const RuleFilter& filter) const {
  std::multiset<Identity> entries = salvaged_entries(path);
  if (!entries.empty()) {
    const Coverage coverage(outcome, workspace, filter);
    std::erase_if(entries, [&](const Identity& entry) { return coverage.covers(entry); });
  }
  const size_t kept = entries.size();
  entries.insert(entries_.begin(), entries_.end());
  std::string lines;
  for (const Identity& entry : entries) lines.append(lines.empty() ? "\n  " : ",\n  ").append(line_of(entry));
  write_output_file(path, fmt::format("{{\"version\": 1, \"baseline\": [{}\n]}}\n", lines), "\"baseline\"",
                    "a baseline");
  return kept;
}

void Baseline::hide_from(Outcome& outcome) const {
  if (entries_.empty()) return;
  std::multiset<Identity> left = entries_;
  for (FileOutcome& file : outcome.files) {
    const std::vector<Identity> known = identities(file);
    std::vector<PlacedFinding> fresh;
    for (size_t index = 0; index < known.size(); ++index) {
      if (left.extract(known[index]) || left.extract(as_stored(known[index]))) {
        ++outcome.baselined;
      } else {
        fresh.push_back(std::move(file.findings[index]));
      }
    }
    file.findings = std::move(fresh);
  }
}

}  // namespace mergelint::driver
