#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <tuple>

#include "script/library.hpp"

namespace mergelint::script {

/// Just before a statement of a script; at its end if there is no such statement.
struct Position {
  const Script* script = nullptr;
  size_t index = 0;
};

/// Finds what a name means at a position, by replaying the statements that name it. Parses no others.
class Resolver {
 public:
  Resolver(const Script& script, const Library& library) : script_(script), library_(library) {}

  std::shared_ptr<const catalog::Catalog> catalog_at(Position position, catalog::SearchPath search_path);
  catalog::TablePtr find(Position position, const ast::QualifiedName& name, const catalog::Path& path);

 private:
  using MaybeTable = std::optional<catalog::Table>;
  /// A statement that names the table, and the name's completed path there.
  struct Event {
    Position position;
    catalog::Path path;
  };
  using Events = std::vector<Event>;

  static Events events_in(const Script& script, const std::string& key, const catalog::Path& path);
  MaybeTable in_script(Position position, const ast::QualifiedName& name, const catalog::Path& path);
  MaybeTable outside(Position position, const ast::QualifiedName& name, const catalog::Path& path);
  MaybeTable among(const std::vector<const Script*>& scripts, Position position, const ast::QualifiedName& name,
                   const catalog::Path& path, bool trusts_short_names);
  /// `viewer` is where the result is seen from: a view reads its tables as they are there.
  void replay(const Event& event, const Position& viewer, MaybeTable& table);
  void replay_alter(const Event& event, MaybeTable& table);
  const catalog::Table& definition(const Event& event);
  void declare(catalog::Table& table, const ast::QualifiedName& name, const catalog::Path& path) const;

  const Script& script_;
  const Library& library_;
  std::map<std::tuple<const Script*, size_t, std::string>, catalog::TablePtr> found_;
  std::map<std::pair<const Script*, size_t>, catalog::Table> definitions_;
  std::set<std::pair<const Script*, size_t>> defining_;
};

}  // namespace mergelint::script
