#pragma once

#include <cstdint>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "verify/program.hpp"

namespace mergelint::verify {

/// Hashes of a program's parts that do not depend on names or column ids, to see where two programs differ. They only
/// tell the search where to look.
class Fingerprints {
 public:
  explicit Fingerprints(const Program& program);

  uint64_t whole() const { return whole_; }
  /// The hash of a part. An expression's covers all that it reads, a relation's leaves out its inputs, and a clause's
  /// or an assignment's includes its position.
  uint64_t of(const void* part) const { return prints_.at(part); }
  bool has_part(const void* part) const { return prints_.contains(part); }
  bool has_print(uint64_t print) const { return all_.contains(print); }

 private:
  uint64_t add(const plan::Statement& statement);
  uint64_t add(const plan::Merge& merge);
  uint64_t add(const plan::Target& target, const std::vector<plan::Assignment>& assignments, plan::Action action);
  uint64_t add(const std::optional<plan::Returning>& returning);
  uint64_t add(const plan::ExprPtr& expr);
  uint64_t add(const plan::RelPtr& rel);
  uint64_t add(const plan::AggregateCall& call);
  uint64_t add(const std::vector<plan::SortKey>& keys);
  uint64_t own_print(const plan::Expr& expr);
  uint64_t own_print(const plan::Rel& rel);
  uint64_t keep(const void* part, uint64_t print);

  uint64_t whole_ = 0;
  std::unordered_map<const void*, uint64_t> prints_;
  std::unordered_set<uint64_t> all_;
  /// Relations with their inputs.
  std::unordered_map<const plan::Rel*, uint64_t> deep_;
  /// Of the statement at hand: its columns, and how often it has scanned each table.
  std::vector<uint64_t> columns_;
  std::unordered_map<std::string, uint64_t> scans_;
};

}  // namespace mergelint::verify
