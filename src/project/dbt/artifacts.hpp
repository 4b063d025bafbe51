#pragma once

#include <map>
#include <string>
#include <vector>

#include "project/dbt/files.hpp"

namespace mergelint::project::dbt {

struct BuiltColumn {
  std::string name;
  std::string type;
};

/// What an earlier dbt run left in manifest.json and catalog.json. Files that are missing, broken or stale say nothing.
class Artifacts {
 public:
  explicit Artifacts(const Files& files) : files_(files) {}

  struct Node {
    std::string id;
    std::string code;
    /// As dbt resolved them.
    Settings settings;
    /// The query as dbt compiled it, with each model under its own name; may be empty.
    std::string compiled;
  };
  /// Null unless the manifest has the model, and neither it nor any YAML or macro has changed since.
  const Node* current_node(const std::string& location, std::string_view text) const;
  bool settings_are_fresh() const { return manifest().settings_are_fresh; }
  /// The columns of the model's table in the warehouse, if the model has not changed since.
  std::vector<BuiltColumn> columns(const std::string& location, std::string_view text) const;

 private:
  struct Manifest {
    std::map<std::string, Node> by_location;
    bool settings_are_fresh = false;
  };

  Manifest read_manifest() const;
  const Manifest& manifest() const;
  const Node* unchanged_node(const std::string& location, std::string_view text) const;

  const Files& files_;
  Lazy<Manifest> manifest_;
  Lazy<std::map<std::string, std::vector<BuiltColumn>>> catalog_;
};

}  // namespace mergelint::project::dbt
