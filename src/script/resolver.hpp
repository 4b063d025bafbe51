#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <tuple>

#include "script/ddl_statement.hpp"
#include "script/lapsed_keys.hpp"
#include "script/library.hpp"

namespace mergelint::script {

/// Loose DDL is that of the project's other files, but for migrations and schema paths. Nothing says that it is
/// current.
enum class LooseDdl { Believed, Doubted };

/// Finds what a name means at a position, by replaying the statements that name it. Parses no others.
class Resolver {
 public:
  Resolver(const Script& script, const Library& library, LooseDdl loose_ddl)
      : script_(script), library_(library), loose_ddl_(loose_ddl) {}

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

  /// What one script does with one name.
  struct Mentions {
    std::vector<size_t> statements;
    Events ddl;
    /// The paths under which it is created, each once.
    std::vector<catalog::Path> created;
  };

  const Mentions& mentions_in(const Script& script, const std::string& key, const catalog::Path& path);
  /// The DDL that the position's own run has met, from the last CREATE that has surely run if there is one.
  struct Prelude {
    std::vector<const Event*> events;
    /// The closeness of the CREATEs among them to the path.
    size_t closeness = 0;
    bool starts_anew = false;
  };
  static Prelude prelude_of(Position position, const Mentions& mentions, const catalog::Path& path);
  MaybeTable in_script(Position position, const ast::QualifiedName& name, const catalog::Path& path);
  void declare(catalog::Table& table, const ast::QualifiedName& name, const catalog::Path& path) const;

  // resolver_project.cpp
  enum class Source { Schema, Project };
  MaybeTable outside(Position position, const ast::QualifiedName& name, const catalog::Path& path);
  MaybeTable among(const std::vector<const Script*>& scripts, Position position, const ast::QualifiedName& name,
                   const catalog::Path& path, Source source);
  /// A history for each script; all migrations make one, up to the one that is being read.
  std::vector<Events> histories_in(const std::vector<const Script*>& scripts, Position position, const std::string& key,
                                   const catalog::Path& path);
  /// Adds a definition for each schema in which the history leaves a table of the name.
  void replay_history(const Events& history, const catalog::Path& path, std::vector<catalog::Table>& definitions);
  /// An ALTER or a DROP of which nothing says whether it ran before or after the definition.
  void replay_unordered(const Event& event, MaybeTable& table);

  // resolver_replay.cpp
  /// `viewer` is where the result is seen from: a view reads its tables as they are there.
  void replay(const Event& event, const Position& viewer, MaybeTable& table);
  void replay_alter(const Event& event, MaybeTable& table);
  const catalog::Table& definition(const Event& event);

  const Script& script_;
  const Library& library_;
  LooseDdl loose_ddl_;
  LapsedKeys lapsed_keys_{library_};
  std::map<std::tuple<const Script*, std::string, catalog::Path>, Mentions, std::less<>> mentions_;
  std::map<std::tuple<const Script*, size_t, std::string>, catalog::TablePtr> found_;
  std::map<std::pair<const Script*, size_t>, catalog::Table> definitions_;
  std::set<std::pair<const Script*, size_t>> defining_;
};

}  // namespace mergelint::script
