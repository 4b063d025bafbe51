#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/print/print.hpp"
#include "text/error.hpp"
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
  /// The statement at hand has an exact division that the new engine does in floating point.
  bool divides_roughly = false;
  /// A difference of the statement at hand that changes ordinary rows.
  std::optional<Difference> expected_difference;
  /// The script's own rows are not expected to end the same.
  bool has_changed_rows = false;
  /// The statement at hand is being written for the executor, with a stand-in for what that cannot run.
  bool writes_stand_ins = false;
  bool needs_stand_ins = false;
  /// The original's name for each parameter of the translation.
  std::map<std::string, std::string> parameters;
  /// The original's id for each table that stands for staged files.
  std::map<std::string, std::string> stages;
  /// The values that the script has given its variables so far.
  std::map<std::string, plan::ExprPtr> variables;
  std::map<std::string, Type> variable_types;
  /// Some statement makes random values, or calls a function that is not modelled.
  bool has_drawn_values = false;
  /// For the offset of each piece of the translation, the statement that it stands for.
  std::map<uint32_t, Span> origins;

  /// The longest that the translation of the statement at hand may be. It is read back and run, which takes far more
  /// time and memory than writing it.
  size_t most_bytes = 0;

  Span origin_of(uint32_t offset) const { return std::prev(origins.upper_bound(offset))->second; }
  /// A note or a difference is given once, however many places it fits.
  void note(std::string message, Span span, std::string_view way_out = {});
  void differ(Difference difference, std::string message, Span span, std::string_view way_out = {});
  /// The names in force before a statement, with the columns of each view in place of its query.
  const catalog::Catalog& catalog_before(size_t statement);

 private:
  std::set<std::string> messages_;
  std::map<size_t, std::unique_ptr<const catalog::Catalog>> catalogs_;
};

bool is_stream_metadata(const catalog::Column& column);

/// The ways out of a refusal.
namespace help {
inline constexpr std::string_view give_ddl = "give the DDL with --schema";
inline constexpr std::string_view allow_unknown = "--allow-unknown-functions writes it as it is";
inline constexpr std::string_view pick_statement = "FILE:LINE translates one statement of its body";
}  // namespace help

/// Any other SqlError is a refusal too, with no help.
class Refusal : public SqlError {
 public:
  Refusal(const std::string& reason, Span place, std::string_view way_out)
      : SqlError(ErrorCode::Unsupported, reason, place), help(way_out) {}

  std::string_view help;
};

[[noreturn]] void refuse(const std::string& reason, Span span, std::string_view way_out = {});
/// For the columns of a table without DDL that nobody names.
[[noreturn]] void refuse_star(Span span);
[[noreturn]] void refuse_length(Span span);

/// The statements that stand for one of the original.
using Statements = std::vector<ast::Statement>;

/// What `print` gives, or a refusal if that would pass Job::most_bytes.
template <class Print>
auto within_length(const Job& job, Print print) {
  try {
    return print();
  } catch (const SqlError& error) {
    if (error.code != ErrorCode::Limit) throw;
    refuse_length(job.timeline.script().statements()[job.index].keyword);
  }
}

}  // namespace mergelint::transpile
