#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "transpile/comments.hpp"
#include "transpile/names.hpp"
#include "transpile/translate.hpp"

namespace mergelint::transpile {

/// What the translations of one script's statements share.
struct Job {
  Job(const script::Timeline& script_timeline, const Options& job_options);

  const script::Timeline& timeline;
  const Options& options;
  Dialect from;
  Dialect to;
  /// Of the statement at hand.
  size_t index = 0;
  TableNames tables;
  std::vector<Remark> remarks;
  std::set<std::string> unknown_functions;
  std::vector<std::shared_ptr<const SourceFile>> drafts;
  /// Keys that the original's engine does not enforce are not to be enforced by the new one.
  bool relaxes_keys = false;
  bool has_enforced_new_key = false;
  bool in_transaction = false;
  /// The values that the script has given its variables so far.
  std::map<std::string, plan::ExprPtr> variables;
  std::map<std::string, Type> variable_types;
  /// Some statement makes random values, or calls a function that is not modelled.
  bool has_drawn_values = false;
  /// For the offset of each piece of the translation, the statement that it stands for.
  std::map<uint32_t, Span> origins;

  Span origin_of(uint32_t offset) const { return std::prev(origins.upper_bound(offset))->second; }
  /// A message is given once, however many places it fits.
  void remark(Remark::Level level, std::string message, Span span, std::string help = {});
  /// The names in force before a statement, with the columns of each view in place of its query.
  const catalog::Catalog& catalog_before(size_t statement);

 private:
  std::set<std::string> messages_;
  std::map<size_t, std::unique_ptr<const catalog::Catalog>> catalogs_;
};

/// Throws the SqlError that becomes a refusal.
[[noreturn]] void refuse(const std::string& reason, Span span);

/// The statements that stand for one of the original, without semicolons.
using Statements = std::vector<std::string>;

}  // namespace mergelint::transpile
