#pragma once

#include <fmt/format.h>

#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "syntax/print/print.hpp"
#include "text/error.hpp"
#include "transpile/comments.hpp"
#include "transpile/names.hpp"
#include "transpile/translate.hpp"

/// In a message, a dialect stands for the name of its engine.
template <>
struct fmt::formatter<mergelint::Dialect> : fmt::formatter<std::string_view> {
  auto format(mergelint::Dialect dialect, fmt::format_context& context) const {
    return fmt::formatter<std::string_view>::format(engine_name(dialect), context);
  }
};

namespace mergelint::transpile {

/// What a remark points at, and the way out if there is one.
struct Subject {
  Subject(Span place = {}, std::string_view way_out = {}) : span(place), help(way_out) {}

  Span span;
  std::string_view help;
};

/// What the translations of one script's statements share.
struct Job {
  Job(const script::Timeline& script_timeline, const Options& job_options);

  const script::Timeline& timeline;
  const script::Script& script;
  const Options& options;
  Dialect from;
  Dialect to;
  /// Of the statement at hand.
  size_t index = 0;
  std::optional<Comments> comments;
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
  const syntax::FoundStatement& found() const { return script.statements()[index]; }
  /// A note or a difference is given once, however many places it fits.
  template <class... Parts>
  void note(Subject subject, fmt::format_string<Parts...> message, Parts&&... parts) {
    add_remark(std::nullopt, subject, fmt::format(message, std::forward<Parts>(parts)...));
  }
  template <class... Parts>
  void differ(Difference difference, Subject subject, fmt::format_string<Parts...> message, Parts&&... parts) {
    add_remark(difference, subject, fmt::format(message, std::forward<Parts>(parts)...));
  }
  /// The names in force before a statement, with the columns of each view in place of its query.
  const catalog::Catalog& catalog_before(size_t statement);

 private:
  void add_remark(std::optional<Difference> difference, Subject subject, std::string message);

  std::set<std::string> messages_;
  std::map<size_t, std::unique_ptr<const catalog::Catalog>> catalogs_;
};

/// With the columns of its query in place of that. One without a name has an empty key.
catalog::Table view_as_table(const catalog::Table& view, const catalog::Catalog& names, Dialect dialect);
bool is_stream_metadata(const catalog::Column& column);
/// Whether all its columns and their types are known.
bool is_typed(const catalog::Table& table);
/// A query's column as a table's.
catalog::Column stored_column(const plan::Column& column);

/// The ways out of a refusal.
namespace help {
inline constexpr std::string_view give_ddl = "give the DDL with --schema";
inline constexpr std::string_view allow_unknown = "--allow-unknown-functions writes it as it is";
inline constexpr std::string_view pick_statement = "FILE:LINE translates one statement of its body";
}  // namespace help

/// Any other SqlError is a refusal too, with no help.
class Refusal : public SqlError {
 public:
  Refusal(Subject subject, const std::string& reason)
      : SqlError(ErrorCode::Unsupported, reason, subject.span), help(subject.help) {}

  std::string_view help;
};

template <class... Parts>
[[noreturn]] void refuse(Subject subject, fmt::format_string<Parts...> reason, Parts&&... parts) {
  throw Refusal(subject, fmt::format(reason, std::forward<Parts>(parts)...));
}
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
    refuse_length(job.found().keyword);
  }
}

}  // namespace mergelint::transpile
