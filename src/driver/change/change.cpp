#include "driver/change/change.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "project/paths.hpp"
#include "project/project.hpp"
#include "script/name_index.hpp"
#include "text/ascii.hpp"

namespace mergelint::driver {
namespace {

using project::Document;
using project::PathKind;

/// The given locations by the root of their repository, which is empty for none.
std::map<std::string, std::vector<std::string>> by_repository(const project::Workspace& workspace) {
  std::map<std::string, std::vector<std::string>> found;
  for (const std::string& location : workspace.given()) {
    const std::string real = project::real_path(location);
    found[project::repository_of(real, workspace.files().working_folder())].push_back(real);
  }
  return found;
}

}  // namespace

std::unique_ptr<Change> Change::since(const project::Workspace& workspace, const std::string& revision,
                                      std::string_view flag) {
  project::OlderTree older;
  try {
    for (const auto& [root, locations] : by_repository(workspace)) {
      if (root.empty()) throw InputError(workspace.shown(locations.front()) + " is in no git repository");
      project::add_history(older, workspace.files(), root, revision);
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", flag, error.what()));
  }
  return std::make_unique<Change>(workspace, std::move(older), Touched::WhatDiffers);
}

std::unique_ptr<Change> Change::of_paths(const project::Workspace& workspace) {
  const std::string& here = workspace.files().working_folder();
  std::map<std::string, std::vector<std::string>> repositories = by_repository(workspace);
  // With no paths given, only deletions matter; asking about `.git` alone lists no untracked file.
  if (repositories.empty()) repositories[project::repository_of(here, here)] = {".git"};
  project::OlderTree older;
  for (const auto& [root, locations] : repositories) {
    if (!root.empty() && project::has_commits(root))
      project::add_history(older, workspace.files(), root, "HEAD", locations);
  }
  return std::make_unique<Change>(workspace, std::move(older), Touched::Paths);
}

Change::Change(const project::Workspace& workspace, project::OlderTree older, Touched touched)
    : workspace_(workspace), older_tree_(std::move(older)), touched_(workspace.select()) {
  follow_links(touched_);
  const project::Overlay& differing = older_tree_.files;
  const auto is_gone = [&](const std::string& location) {
    return workspace.files().kind_of(location) == PathKind::Missing;
  };
  std::set<std::string> among_paths;
  std::vector<std::string> all;
  for (auto* documents : {&touched_.documents, &touched_.settings}) {
    for (const Document* document : *documents) listed_.insert(document->location());
    std::erase_if(*documents, [&](const Document* document) {
      // A path that never existed stays selected, so that it is reported as missing.
      if (!differing.contains(document->location()))
        return touched == Touched::WhatDiffers && !is_gone(document->location());
      return is_gone(document->location());
    });
    for (const Document* document : *documents) among_paths.insert(document->location());
  }
  for (const auto& [location, file] : differing) {
    if (covers(location) || (touched == Touched::Paths && is_gone(location))) {
      among_paths.insert(location);
    } else if (touched == Touched::WhatDiffers) {
      all.push_back(location);
    }
  }
  for (const std::string& location : workspace.given()) {
    if (touched == Touched::WhatDiffers || workspace.files().kind_of(location) == PathKind::Folder) continue;
    among_paths.insert(location);
    if (is_gone(location) && !differing.contains(location) && !workspace.is_sql(location))
      touched_.failures.push_back(workspace.shown(location) + ": there is no such file");
  }

  try {
    if (!differing.empty()) older_ = workspace.revised(differing);
  } catch (const InputError& error) {
    older_failure_ = error.what();
  }
  const std::optional<project::Reach::Older> before =
      older_ ? std::optional<project::Reach::Older>({*older_, differing, older_tree_.former_locations}) : std::nullopt;
  const project::Reach::Older* older_side = before ? &*before : nullptr;
  const bool has_changes_elsewhere = !all.empty();
  all.insert(all.end(), among_paths.begin(), among_paths.end());
  selection_ = touched_;
  reach_.emplace(workspace, older_side, all);
  select(reach_->loads(), has_changes_elsewhere);
  if (has_changes_elsewhere)
    select(project::Reach(workspace, older_side, {among_paths.begin(), among_paths.end()}).loads(), false);
  std::ranges::sort(selection_.documents, {}, &Document::path);
  if (older_) pair();
}

Change::Bearing Change::bearing_on(const FileOutcome& file, const PlacedFinding& finding) const {
  const std::string& location = file.document->location();
  const auto former = older_tree_.former_locations.find(location);
  const auto older = older_tree_.files.find(former != older_tree_.former_locations.end() ? former->second : location);
  if (older != older_tree_.files.end()) {
    if (!older->second) return Bearing::NewLine;
    const auto is_new = [&](const Place& place) {
      const std::string_view text = file.document->file().text();
      if (place.file != &file.document->file()) return false;
      const size_t begin = text.substr(0, place.begin).rfind('\n') + 1;
      const std::string_view lines = trim(text.substr(begin, text.find('\n', place.end) - begin));
      return older->second->source().text().find(lines) == std::string_view::npos;
    };
    if (is_new(finding.place)) return Bearing::NewLine;
    if (finding.merge && is_new(found_at(finding.position).span.place())) return Bearing::ChangedLoad;
  }
  return std::ranges::count(selection_.documents, file.document) > 0 ? Bearing::ReachedFile : Bearing::None;
}

bool Change::covers(const std::string& location) const {
  return listed_.contains(location) || std::ranges::any_of(workspace_.given(), [&](const std::string& given) {
           return given == location || project::path_under(given, location);
         });
}

/// Finds the older versions of files that git lists under another path (symbolic links) or not at all (stdin).
void Change::follow_links(const project::Workspace::Selection& all) {
  for (const Document* document : all.documents) {
    const std::string& location = document->location();
    if (older_tree_.files.contains(location)) continue;
    if (workspace_.files().is_overlaid(location)) {
      const bool is_saved = project::kind_of(location) == PathKind::File;
      older_tree_.files[location] = is_saved ? std::make_shared<const project::File>(document->path()) : nullptr;
    } else if (!older_tree_.files.empty()) {
      const auto real = older_tree_.files.find(project::real_path(location));
      if (real != older_tree_.files.end()) older_tree_.files[location] = real->second;
    }
  }
}

void Change::select(const project::Reach::Loads& loads, bool only_covered) {
  const std::set<const Document*> known(selection_.documents.begin(), selection_.documents.end());
  for (const auto& [location, keywords] : loads) {
    if ((only_covered && !covers(location)) || !workspace_.is_sql(location)) continue;
    const Document* document = &workspace_.document_at(location);
    if ((keywords && keywords->empty()) || workspace_.files().kind_of(location) != PathKind::File) continue;
    const bool is_new = !known.contains(document);
    if (is_new) selection_.documents.push_back(document);
    if (!keywords) {
      selection_.only_loads.erase(document);
    } else if (is_new || selection_.only_loads.contains(document)) {
      selection_.only_loads[document].insert(keywords->begin(), keywords->end());
    }
  }
}

void Change::pair() {
  std::set<std::string> locations;
  for (const Document* document : selection_.documents) locations.insert(document->location());
  for (const auto& [location, keywords] : reach_->loads()) locations.insert(location);
  for (const auto& [location, file] : older_tree_.files) {
    if (covers(location) || workspace_.files().kind_of(location) == PathKind::Missing) locations.insert(location);
  }
  // A new migration may replace a routine that an unchanged file defines.
  for (const std::string& location : std::set(locations)) {
    for (const project::Workspace* side : {&workspace_, static_cast<const project::Workspace*>(older_.get())}) {
      const Document& document = side->document_at(location);
      const script::Script* script =
          script::migration_version(document.path()) && side->is_sql(location) ? document.try_script() : nullptr;
      for (size_t i = 0; script != nullptr && i < script->statements().size(); ++i) {
        const syntax::FoundStatement& found = script->statements()[i];
        if (found.kind != syntax::StatementKind::Routine || found.objects.empty()) continue;
        for (const script::Position other :
             document.library().names().routines(script->object_path(i, 0), script->dialect()))
          locations.insert(side->locate(other.script->path()));
      }
    }
  }
  const auto loads_of = [&](const project::Workspace& side) {
    std::vector<Load> loads;
    for (const std::string& location : locations) {
      if (side.is_sql(location)) std::ranges::copy(live_loads(side.document_at(location)), std::back_inserter(loads));
    }
    return loads;
  };
  pairs_ = pair_loads(loads_of(*older_), loads_of(workspace_), older_tree_.former_locations);
  for (const auto& [older, newer] : pairs_) {
    if (older && newer) older_selves_.emplace(std::pair(newer->document, newer->found().keyword.place().begin), *older);
  }
}

const Load* Change::older_self(const Document& document, const Place& keyword) const {
  const auto found = older_selves_.find({&document, keyword.begin});
  return found != older_selves_.end() ? &found->second : nullptr;
}

}  // namespace mergelint::driver
