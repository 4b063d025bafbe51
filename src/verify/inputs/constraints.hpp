#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/executor.hpp"
#include "verify/inputs/stream_changes.hpp"
#include "verify/sandbox.hpp"
#include "verify/witness/example.hpp"

namespace mergelint::verify {

/// The key's columns, as far as the table has them.
std::vector<size_t> key_columns(const catalog::Table& table, const catalog::Key& key);
inline bool bars_null(const catalog::Key& key) {
  return key.primary || (key.trust == catalog::Trust::Declared && !key.nulls_repeat);
}

/// What `immutable` says of a MERGE: none of these target columns is NULL, and in rows that match it is what is
/// carried.
struct ImmutableColumns {
  /// The tests of ON that say which rows match.
  std::vector<plan::ExprPtr> on;
  struct Column {
    size_t index = 0;
    /// Null where the source has no value for it.
    plan::ExprPtr carried;
  };
  std::vector<Column> columns;
};

/// `all` are the statements that it is compared with.
ImmutableColumns immutable_columns(const plan::Statement& statement, std::span<const plan::Statement* const> all,
                                   const Premises& premises);

/// Keeps cases to data that could exist, by keys, checks, computed columns, stream histories and immutable columns.
class Constraints {
 public:
  /// Adds what the constraints read to the analysis, and marks slots. Call it before InputSpace::settle().
  Constraints(InputSpace& space, InputAnalysis& analysis, std::span<const plan::Statement* const> statements,
              const Premises& premises);

  /// Fills in computed values, and says whether the case meets all constraints. If so, it is loaded in the sandbox.
  /// Given an `rng`, it tries to repair a violation; otherwise it only detects it.
  bool enforce(Case& values, Sandbox& sandbox, Domains& domains, Rng* rng);

  /// The constraints that were honoured though no engine enforces them, each as a phrase.
  const std::vector<std::string>& assumed() const { return assumed_; }

 private:
  struct Key {
    std::vector<size_t> columns;
    bool nulls_repeat = false;
  };
  struct Rule {
    const plan::Expr* expr = nullptr;
    Slots reads;
    /// The column that it computes; nullopt for a check.
    std::optional<size_t> column;
  };
  struct OfTable {
    size_t input = 0;
    std::vector<Key> keys;
    std::unique_ptr<plan::Statement> fill;
    std::optional<engine::PreparedExprs> exprs;
    std::vector<Rule> rules;
    std::optional<ChangeColumns> changes;
    /// The stream's table, where that is an input too.
    std::optional<size_t> base;
  };
  struct Immutable : ImmutableColumns {
    size_t input = 0;
    engine::PreparedRel source;
    engine::PreparedExprs exprs;
  };

  // constraints.cpp
  void add_table(size_t input, InputAnalysis& analysis, const Premises& premises);
  void add_keys(OfTable& of, const catalog::Table& keyed, catalog::Trust least);
  void add_rules(OfTable& of, InputAnalysis& analysis);
  void add_base(OfTable& of);
  void add_immutable(const plan::Statement& statement, std::span<const plan::Statement* const> all,
                     InputAnalysis& analysis, const Premises& premises);

  // constraints_check.cpp
  void copy_to_base(const OfTable& of, Case& values, Domains& domains) const;
  bool enforce_rules(OfTable& of, Case& values, const Sandbox& sandbox, Domains& domains, Rng* rng);
  bool enforce_key(const OfTable& of, const Key& key, engine::Rows& rows, Domains& domains, Rng* rng) const;
  bool clashes(const OfTable& of, const Key& key, const engine::Rows& rows, size_t row) const;
  bool carries(Immutable& immutable, Case& values, const Sandbox& sandbox);

  InputSpace& space_;
  std::vector<OfTable> tables_;
  std::vector<Immutable> immutables_;
  std::vector<std::string> assumed_;
};

}  // namespace mergelint::verify
