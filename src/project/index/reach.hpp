#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "project/index/definitions.hpp"
#include "project/workspace.hpp"
#include "script/ddl_statement.hpp"

namespace mergelint::project {

/// Impact analysis: the loads that read what some files define, directly or through views, tables, models, macros,
/// properties and configuration. For a file that has an older version, only the differences count.
class Reach {
 public:
  struct Older {
    const Workspace& workspace;
    /// The older versions of the files that differ. Any other file counts as changed in all that it defines.
    const Overlay& files;
    const std::map<std::string, std::string>& former_locations;
  };

  /// `older` may be null. Both workspaces must outlive this.
  Reach(const Workspace& workspace, const Older* older, const std::vector<std::string>& locations);

  /// By location: where the keywords of the loads begin, or nullopt for all of them. A file in which other statements
  /// are reached may have none.
  using Loads = std::map<std::string, std::optional<std::set<uint32_t>>>;
  const Loads& loads() const { return loads_; }

  /// The strongest effect on any name that may mean the same object.
  Effect effect_on(const Name& name) const;
  /// Whether the file at the location includes or runs one of the changed files.
  bool changes_what_is_included(const std::string& location) const { return includers_.contains(location); }

 private:
  // reach_start.cpp: from files to the names that they define.
  void touch(const std::string& location);
  void touch_script(const Project& project, const std::string& location);
  void touch_includers(const Project& project, const std::string& location);
  void touch_models(const Project& project, const std::string& location);
  void touch_config(const Project& project, const std::string& location);
  void touch_export(const Project& project, const std::string& location);
  void touch_dialect(const Project& project, const std::string& location);
  void start(const Project& project, const Definitions& before, const Definitions& after,
             const std::optional<script::Version>& since = {});
  void reach_all(const Project& project, std::string_view folder = {});
  bool differs(const std::string& location) const { return older_ != nullptr && older_->files.contains(location); }

  // reach.cpp: from names to the statements that read them.
  struct Step {
    const Project* project = nullptr;
    Name name;
    /// The version of the migration that makes the change, if one does. Earlier migrations are not affected.
    script::Version since;

    auto operator<=>(const Step&) const = default;
  };
  void add(const Step& step, Effect effect);
  void follow(const Step& step);
  void visit(const Step& step, script::Position reader);

  const Workspace& workspace_;
  const Older* older_;
  Loads loads_;
  std::set<std::string> includers_;
  /// By the last part of the name.
  std::map<std::string, std::map<Name, Effect>> effects_;
  std::set<const Document*> compared_;
  std::set<Step> seen_;
  std::vector<Step> pending_;
  std::set<std::tuple<const script::Script*, size_t, script::Version>> visited_;
};

}  // namespace mergelint::project
