#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "catalog/table.hpp"
#include "plan/statement.hpp"
#include "syntax/ast/name.hpp"

namespace mergelint::plan {

/// A group of columns and parameters of unknown type that are compared with or assigned to each other.
using TypeSlot = size_t;

/// A table from the catalog, and the columns that binding has inferred for it so far.
struct InferredTable {
  catalog::TablePtr found;
  /// In the order in which the tables were met, from 1.
  size_t number = 0;
  /// Columns that statements name and `found` lacks.
  struct Addition {
    std::string name;
    std::string key;
    Span origin;
    bool guessed = false;
    std::optional<TypeSlot> slot;
  };
  std::vector<Addition> additions;
  std::unordered_map<std::string, size_t> addition_index;
  /// Its DDL lists all its columns, yet a statement names another.
  bool contradicted = false;
  bool may_guess_types = false;
  /// The table as this pass sees it.
  catalog::TablePtr current;

  bool is_open() const { return found->open || contradicted; }
  /// Of a column of `current`.
  std::optional<TypeSlot> slot(size_t column) const { return grown ? traits[column].slot : std::nullopt; }
  bool is_guessed(size_t column) const {
    return grown && traits[column].addition && additions[*traits[column].addition].guessed;
  }

  /// `found` with the additions, as an earlier pass made it; null while there are none.
  std::shared_ptr<catalog::Table> grown;
  struct Traits {
    std::optional<TypeSlot> slot;
    std::optional<size_t> addition;
  };
  /// Parallel to the columns of `grown`.
  std::vector<Traits> traits;
};

/// Learns the columns and types of tables without DDL. A statement is bound again and again: a name that one pass
/// finds to be a table's column is, in the next, part of that table and of every `*` over it. Most statements
/// take two passes: one to learn the columns and their types, and one to apply them.
class Inference {
 public:
  Inference(Dialect dialect, bool guesses_types) : dialect_(dialect), guesses_types_(guesses_types) {}

  InferredTable& inferred(const catalog::TablePtr& found, bool may_guess_types);
  const catalog::TablePtr& current(InferredTable& inferred);
  /// The next table with this id is another table.
  void forget(const std::string& id) { table_index_.erase(id); }

  void add_column(InferredTable& inferred, const ast::Name& name, bool guessed);
  /// As add_column, for a name that is surely this table's. The slot collects type hints during this pass.
  std::optional<TypeSlot> await_column(InferredTable& inferred, const ast::Name& name);
  /// This pass misses some use of a column, so the next must not yet apply the types.
  void postpone_types() { types_postponed_ = true; }
  void contradict(InferredTable& inferred, Problem problem);
  /// The problems that made tables open, as later passes no longer meet them.
  const std::vector<Problem>& contradictions() const { return contradictions_; }

  /// Whether a bare name's table may be guessed yet: not in the first pass. False also asks for another pass.
  bool may_guess();

  void mark_written(const std::string& id);
  /// Whether a table may be replaced by the query that filled it. Not if one of the statements writes it.
  bool may_read_as_query(const std::string& id);

  TypeSlot parameter_slot(const std::string& name);
  /// A Likely type was computed from other guesses, before they were final.
  enum class Strength { None, Weak, Likely, Strong };
  void hint(TypeSlot slot, const Type& type, Strength strength);
  /// The same for the dialect's everyday type of a kind.
  void hint(TypeSlot slot, TypeKind kind, Strength strength);
  void link(TypeSlot a, TypeSlot b);
  const Type& guessed_type(TypeSlot slot);

  /// Whether this pass gives the columns their guessed types.
  bool applies_types() const { return types_fixed_; }

  /// This pass has learnt something, so its plan will be thrown away.
  bool is_outdated() const;
  /// Ends a pass. False when its plans are final.
  bool needs_another_pass();

 private:
  struct Slot {
    TypeSlot parent = 0;
    /// Where the strength is None: Unknown, or what the name suggests.
    Type type;
    Strength strength = Strength::None;
    std::string name;
    /// The slot of the lowest rank names its group: a parameter, or else a column of the first table.
    size_t rank = 0;
  };
  /// Null where the name cannot be added.
  InferredTable::Addition* learn_column(InferredTable& inferred, const ast::Name& name, bool guessed);
  void grow(InferredTable& inferred);
  TypeSlot new_slot(const std::string& name, size_t rank = 0);
  TypeSlot root(TypeSlot slot);

  Dialect dialect_;
  bool guesses_types_;
  std::deque<InferredTable> tables_;
  std::unordered_map<std::string, InferredTable*> table_index_;
  std::vector<Problem> contradictions_;
  std::set<std::string> written_;
  std::set<std::string> read_as_query_;
  std::vector<Slot> slots_;
  std::unordered_map<std::string, TypeSlot> parameter_slots_;
  int pass_ = 0;
  bool changed_ = false;
  bool has_untyped_columns_ = false;
  bool types_postponed_ = false;
  bool types_fixed_ = false;
  bool retyped_ = false;
};

}  // namespace mergelint::plan
