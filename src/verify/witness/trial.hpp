#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/executor.hpp"

namespace mergelint::verify {

class Sandbox;

/// One execution of a MERGE. Rows are in the columns of its bound target.
struct Run {
  engine::Rows before;
  /// As `before` where it failed.
  engine::Rows after;
  engine::Result result;
  /// Its target rows index `before`. It is complete after a multi-match error, but not after other errors.
  engine::MergeTrace trace;

  bool failed_with(ErrorCode code) const { return result.error && result.error->code == code; }
};

/// The case that a sandbox has loaded, as a goal sees it. Each part is computed when it is first asked for. A goal may
/// let SqlError escape: it then does not hold.
class Trial {
 public:
  /// The probe may be null.
  Trial(const plan::Statement& statement, const Sandbox& sandbox, engine::Probe* probe);
  /// Forgets the cached runs. Call it when the sandbox has another case.
  void reset();

  const plan::Statement& statement() const { return statement_; }
  const plan::Merge& merge() const { return std::get<plan::Merge>(statement().node); }

  /// The first run, in which every nondeterministic choice takes its first option.
  const Run& first();
  /// The tables after it.
  const engine::Database& left();
  /// The same statement again, on what the first run left.
  const Run& second();
  /// A first run for each different outcome, as far as they can be listed.
  const std::vector<Run>& outcomes();

  /// What any table or stream of the statement holds before the first run.
  const engine::Rows& table(std::string_view id);
  /// The rows of any relation of the statement that reads no outer row, before the first run. Unlike the trace's,
  /// those of the source have all their columns.
  engine::Rows rows(const plan::Rel& rel);
  /// An expression over the MERGE's two sides; an empty row is all NULL. The expression must outlive the search.
  Value value(const plan::Expr& expr, engine::Row target_row, engine::Row source_row);

 private:
  Run run(engine::Database& database, const engine::Environment& environment, engine::Chooser& chooser);

  const plan::Statement& statement_;
  const Sandbox& sandbox_;
  engine::PreparedStatement prepared_;
  std::map<const plan::Rel*, engine::PreparedRel> rels_;
  engine::PreparedExprs exprs_;

  std::optional<Run> first_;
  std::optional<Run> second_;
  std::vector<Run> outcomes_;
  engine::Database left_;
  std::map<std::string, engine::Rows, std::less<>> tables_;
};

}  // namespace mergelint::verify
