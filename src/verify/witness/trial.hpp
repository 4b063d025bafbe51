#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/result.hpp"
#include "plan/statement.hpp"

namespace mergelint::verify {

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

/// One case, as a goal sees it. Each part is computed when it is first asked for. A goal may let SqlError escape: it
/// then does not hold.
class Trial {
 public:
  virtual ~Trial() = default;

  virtual const plan::Statement& statement() const = 0;
  const plan::Merge& merge() const { return std::get<plan::Merge>(statement().node); }

  /// The first run, in which every nondeterministic choice takes its first option.
  virtual const Run& first() = 0;
  /// The same statement again, on what the first run left.
  virtual const Run& second() = 0;
  /// A first run for each different outcome, as far as they can be listed.
  virtual const std::vector<Run>& outcomes() = 0;

  /// What any table or stream of the statement holds before the first run.
  virtual const engine::Rows& table(std::string_view id) = 0;
  /// The rows of any relation of the statement that reads no outer row, before the first run. Unlike the trace's,
  /// those of the source have all their columns.
  virtual engine::Rows rows(const plan::Rel& rel) = 0;
  /// An expression over the MERGE's two sides; an empty row is all NULL. The expression must outlive the search.
  virtual Value value(const plan::Expr& expr, engine::Row target_row, engine::Row source_row) = 0;
};

}  // namespace mergelint::verify
