#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "script/script.hpp"

namespace mergelint::project {

/// What a change does to the readers of a name. Mildest first.
enum class Effect {
  None,
  Facts,       ///< Only its declarations or tests changed, or a load that gets its own verdict.
  Definition,  ///< Its DDL, or the query of a view.
  Rows,        ///< What fills a table, or what a routine runs.
};

struct Name {
  catalog::Path path;
  syntax::Reference::Kind kind{};

  auto operator<=>(const Name&) const = default;
};

/// What one version of a file says of the names that other files can see, in a form that ignores spacing and comments.
class Definitions {
 public:
  explicit Definitions(const std::vector<catalog::Declaration>& declarations = {});

  /// Adds what the script defines, in all its template's expansions.
  void add(const script::Script& script);
  void add(const catalog::Declaration& declaration);

  /// The names that the two versions define differently.
  std::map<Name, Effect> differences(const Definitions& other) const;
  /// The same for the indexes and parent tables in statements that may undo a key.
  std::set<std::string> endangered_differently(const Definitions& other) const;

 private:
  struct Said {
    std::vector<std::string> statements;
    std::multiset<std::string> facts;
    std::string hooks;
    Effect effect = Effect::Facts;
  };

  std::map<Name, Said> said_;
  /// Each name with the statement that endangers it.
  std::set<std::pair<std::string, std::string>> endangered_;
};

/// What a change to the statement, or to what it reads, does to the table that it defines.
Effect effect_of(const script::Script& script, size_t index);

}  // namespace mergelint::project
