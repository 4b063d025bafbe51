#pragma once

#include <array>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "script/ddl_statement.hpp"
#include "script/library.hpp"
#include "script/path_map.hpp"
#include "script/replay_cache.hpp"
#include "text/memo.hpp"

namespace mergelint::script {

/// A DDL statement, and the full name of the table that it is about.
struct Event {
  Position position;
  catalog::Path path;
  /// That name only nearly matches the table whose history this event is in.
  bool inexact = false;
};
using Events = std::vector<Event>;

enum class Source { Schema, Project };

/// The DDL of one table in the schema paths, or in the project.
struct History {
  /// In the order in which they are applied.
  Events migrated;
  /// One list for each other script that defines the table.
  std::vector<Events> unversioned;
  /// The ALTERs in scripts that do not define the table, whose order is unknown.
  Events unordered;
};

/// What the scripts of a library define, declare and use. The part for a name is built once, when that name is first
/// asked about, from the scripts that hold it. Safe to share between threads.
class NameIndex {
 public:
  explicit NameIndex(const Library& library) : library_(library) {}

  /// Whether the script, which must name `path`, belongs to the library and so lives as long as this index.
  bool holds(const Script& script, const catalog::Path& path) const;

  /// The names that may mean the same as `path`, and that DDL defines, other than as temporary tables.
  /// Without a source, any counts, exports included.
  std::vector<catalog::Path> defined(const catalog::Path& path, std::optional<Source> source = {}) const;
  /// Whether one of those surely means the same.
  bool is_defined(const catalog::Path& path, Dialect dialect) const;

  bool has_ddl(const catalog::Path& path, Source source) const;
  /// The DDL under this very name, and that under names which nearly fit and have no definition of their own. Scripts
  /// that are stated to be in another dialect are left out.
  const History& history(const catalog::Path& path, Source source, Dialect dialect) const;
  std::vector<Library::Exported> exported(const catalog::Path& path) const;

  struct Declared {
    const catalog::Declaration* declaration = nullptr;
    /// Null for the configuration's.
    const Script* script = nullptr;
  };
  /// Those that may be about the path.
  std::vector<Declared> declarations(const catalog::Path& path) const;

  /// UPDATEs and MERGEs that give a column of the table a new value: one from each of the first two such scripts.
  const std::vector<Position>& updates(const catalog::Path& path, const std::string& column_key) const;
  /// The statements that create, replace or drop a procedure, task or function. Migrations come last, in order.
  const std::vector<Position>& routines(const catalog::Path& path, Dialect dialect) const;

  using Uses = PathMap<std::vector<Position>>::Entry;
  /// The statements that read, write or call a name which may mean the same, also in a template's other arms.
  std::vector<const Uses*> uses(const catalog::Path& path, syntax::Reference::Kind kind = {}) const;

  /// The statements that may undo a key without naming its table (see hazards_in), in the scripts that hold the word.
  const std::vector<Position>& hazards(const std::string& word) const;

  const ReplayCache& replays() const { return replays_; }

 private:
  struct Mentions {
    /// By Source.
    std::array<std::vector<Position>, 2> ddl;
    std::array<bool, 2> defined{};
    std::vector<Position> updates;
    std::vector<Position> routines;
    std::vector<Declared> declarations;
    std::vector<catalog::TablePtr> exported;
  };
  /// All the names with one last part.
  struct Names {
    PathMap<Mentions> mentions;
    std::unordered_set<const Script*> scripts;
  };
  const Names& names_like(const catalog::Path& path) const;
  std::vector<const PathMap<Mentions>::Entry*> fitting(const catalog::Path& path) const;
  static void add_script(const Script& script, Source source, const std::string& last_part, Names& names);

  const Library& library_;
  Memo<Names> names_;
  Memo<History> histories_;
  Memo<std::vector<Position>> updates_;
  Memo<std::vector<Position>> routines_;
  Memo<PathMap<std::vector<Position>>> uses_;
  Memo<std::vector<Position>> hazards_;
  ReplayCache replays_;
};

/// The last part of a path, as the `word` that Library's functions take.
std::string_view word_of(const catalog::Path& path);

}  // namespace mergelint::script
