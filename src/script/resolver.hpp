#pragma once

#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "script/hazards.hpp"
#include "script/name_index.hpp"

namespace mergelint::script {

/// Finds what a name means at a position, by replaying the statements that name it. Parses no others.
class Resolver {
 public:
  /// `dialect` is the reader's.
  Resolver(const Library& library, Dialect dialect) : library_(library), names_(library.names()), dialect_(dialect) {}

  /// `through_other_script` is for the names in a view that another script defines.
  std::shared_ptr<const catalog::Catalog> catalog_at(Position position, catalog::SearchPath search_path,
                                                     bool through_other_script = false);
  catalog::TablePtr find(Position position, const ast::QualifiedName& name, const catalog::SearchPath& search_path);

 private:
  using MaybeTable = std::optional<catalog::Table>;

  catalog::Table resolve(Position position, const ast::QualifiedName& name, const catalog::SearchPath& search_path);

  /// What one script does with one name.
  struct Mentions {
    std::vector<size_t> statements;
    /// The statements whose name for it only nearly matches.
    std::vector<size_t> inexact;
    Events ddl;
    /// The paths under which it is created, each once.
    std::vector<catalog::Path> created;
  };
  const Mentions& mentions_in(const Script& script, const std::string& key, const catalog::Path& path);

  /// The DDL that has run before a position in its own script, from the last CREATE that has surely run.
  struct EarlierDdl {
    std::vector<const Event*> events;
    /// The closeness of the CREATEs among them to the path.
    size_t closeness = 0;
    bool starts_anew = false;
  };
  EarlierDdl earlier_ddl_of(Position position, const Mentions& mentions, const catalog::Path& path) const;
  MaybeTable in_script(Position position, const ast::QualifiedName& name, const catalog::Path& path);
  void declare(catalog::Table& table, Position position, const catalog::Path& path) const;

  // resolver_project.cpp
  MaybeTable outside(Position position, const ast::QualifiedName& name, const catalog::Path& path);
  MaybeTable defined_as(const catalog::Path& path, Position position, const std::string& key, Source source);
  MaybeTable nearly_defined_as(const catalog::Path& path, Position position, const std::string& key, Source source);
  /// The DDL in the reader's own script that does not run with it, such as that of its other routines.
  Events events_beside(Position position, const std::string& key, const catalog::Path& path);
  MaybeTable migrated(const History& history, size_t events, Position viewer);
  /// An ALTER of which nothing says whether it ran before or after the definition.
  void replay_unordered(const Event& event, MaybeTable& table);

  // resolver_replay.cpp
  /// `viewer` is where the result is seen from: a view reads its tables as they are there.
  void replay(const Event& event, const Position& viewer, MaybeTable& table);
  void replay_alter(const Event& event, MaybeTable& table);
  catalog::TablePtr definition(const Event& event);
  catalog::Table define(const Event& event);
  /// Whether a cached table can be used. False for null, and where its chain would pass the limit on depth.
  bool reuse(const DerivedTable* known);

  const Library& library_;
  const NameIndex& names_;
  Dialect dialect_;
  Hazards hazards_{names_};
  std::map<std::tuple<const Script*, std::string, catalog::Path>, Mentions, std::less<>> mentions_;
  std::map<std::tuple<const Script*, size_t, std::string>, DerivedTable> found_;
  std::map<std::pair<const Script*, size_t>, DerivedTable> definitions_;
  /// The statements whose result is being worked out, and what that has taken so far.
  std::vector<std::pair<const Script*, size_t>> defining_;
  Derivation derivation_;
};

/// Whether the position is in a procedure or task that a migration creates, which then runs after later migrations.
bool outlives_its_migration(Position position);

}  // namespace mergelint::script
