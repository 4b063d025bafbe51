#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "driver/change/loads.hpp"
#include "driver/outcome.hpp"
#include "project/git/history.hpp"
#include "project/index/reach.hpp"
#include "project/workspace.hpp"

namespace mergelint::driver {

/// A change to a workspace: the files that it touches, the loads that it reaches, and those loads as they were.
class Change {
 public:
  /// All that differs from the revision. Throws InputError, whose message names `flag`.
  static std::unique_ptr<Change> since(const project::Workspace& workspace, const std::string& revision,
                                       std::string_view flag);
  /// A change made of the workspace's paths, and of the files deleted since HEAD, which a hook does not pass.
  static std::unique_ptr<Change> of_paths(const project::Workspace& workspace);

  enum class Touched { WhatDiffers, Paths };
  /// `older` holds no files where there is no history.
  Change(const project::Workspace& workspace, project::OlderTree older, Touched touched);

  /// The touched files among the paths, and the loads that they reach anywhere. With WhatDiffers, also the loads among
  /// the paths that any change reaches.
  const project::Workspace::Selection& selection() const { return selection_; }
  /// The touched files alone.
  const project::Workspace::Selection& touched() const { return touched_; }
  const project::Reach& reach() const { return *reach_; }
  const project::OlderTree& older_tree() const { return older_tree_; }
  /// Why the older revision cannot be read as a workspace, such as a broken configuration; otherwise empty.
  const std::string& older_failure() const { return older_failure_; }

  /// At least the loads of the selection, and those that are gone.
  const std::vector<LoadPair>& pairs() const { return pairs_; }
  /// The older version of the load whose keyword is there. Null if it is new, or nothing differs.
  const Load* older_self(const project::Document& document, const Place& keyword) const;

  /// How closely the change bears on a finding, closest first.
  enum class Bearing { NewLine, ChangedLoad, ReachedFile, None };
  Bearing bearing_on(const FileOutcome& file, const PlacedFinding& finding) const;
  /// Whether the paths hold the location.
  bool covers(const std::string& location) const;

 private:
  void follow_links(const project::Workspace::Selection& all);
  void select(const project::Reach::Loads& loads, bool only_covered);
  void pair();

  const project::Workspace& workspace_;
  project::OlderTree older_tree_;
  std::unique_ptr<project::Workspace> older_;
  std::string older_failure_;
  std::set<std::string> listed_;
  project::Workspace::Selection touched_;
  project::Workspace::Selection selection_;
  std::optional<project::Reach> reach_;
  std::vector<LoadPair> pairs_;
  std::map<std::pair<const project::Document*, uint32_t>, Load> older_selves_;
};

}  // namespace mergelint::driver
