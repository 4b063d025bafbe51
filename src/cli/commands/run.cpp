#include "report/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "cli/shared_flags.hpp"
#include "cli/table_files.hpp"
#include "project/workspace.hpp"
#include "syntax/scan/require_utf8.hpp"
#include "text/ranges.hpp"
#include "text/source_file.hpp"
#include "value/cast.hpp"
#include "value/variant.hpp"

namespace mergelint::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// A step budget above the default raises the memory budget in proportion.
constexpr size_t default_steps = 200'000'000;
constexpr size_t bytes_per_step = default_memory_budget / default_steps;
/// What a cell costs in a report, beside its text.
constexpr size_t bytes_per_printed_cell = 160;

int64_t present_time() {
  using namespace std::chrono;
  return duration_cast<seconds>(system_clock::now().time_since_epoch()).count() * micros_per_second;
}

int64_t parse_time(const std::string& text) {
  try {
    return cast(Value::text(text), {.kind = TypeKind::Timestamp}, default_dialect).as_micros();
  } catch (const SqlError&) {
    throw InputError(fmt::format("--now needs a time such as '2025-01-31 09:00:00', not '{}'", text));
  }
}

/// The files share one database, so they must share a dialect. One that is stated outweighs a guess.
const project::DialectChoice& common_dialect(const std::vector<const project::Document*>& documents) {
  const project::Document* chosen = documents[0];
  for (const project::Document* document : documents) {
    const project::DialectChoice& own = document->dialect();
    if (own.stated && chosen->dialect().stated && own.dialect != chosen->dialect().dialect) {
      throw InputError(fmt::format("{} is {} but {} is {}: one run has one dialect", chosen->path(),
                                   dialect_name(chosen->dialect().dialect), document->path(),
                                   dialect_name(own.dialect)));
    }
    if (!chosen->dialect().stated && (own.stated || chosen->dialect().dialect == default_dialect)) chosen = document;
  }
  return chosen->dialect();
}

class Run final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        "Execute scripts on the reference executor, and report rows and partitions",
        {"mergelint run tables.sql load.sql", "mergelint run load.sql --dialect lance --partition-rows 500"});
    flags.arguments("FILE", paths_, Flags::Need::Required,
                    "Scripts, run in order on one database; - is standard input");
    shared_.declare(flags);
    flags.repeated("--table", "NAME=FILE", table_options_, "Fill a table from a CSV or JSON Lines file");
    flags.count("--partition-rows", partition_rows_, "Rows in each partition that is written (default 1000)");
    flags.flag("--keep-going", keep_going_, "Go on after a statement fails");
    flags.count("--max-rows", most_rows_, "Rows of a result to show as text (default 100)");
    flags.count("--max-steps", most_steps_,
                "Work that a statement may do, in rows and pairs of rows (default 200000000)");
    flags.option(
        "--now", "TIME", [this](const std::string& text) { clock_ = parse_time(text); },
        "What CURRENT_TIMESTAMP gives, in UTC");
    flags.flag("--no-pruning", no_pruning_, "Scan every partition");
    flags.flag("--timing", timing_, "Report how long each statement took");
  }

  Exit run() override {
    auto workspace = std::make_unique<project::Workspace>(shared_.options, paths_);
    std::vector<const project::Document*> documents = open(*workspace);
    const project::DialectChoice choice = common_dialect(documents);
    dialect_ = choice.dialect;
    if (std::ranges::any_of(documents, [&](const auto* document) { return document->dialect().dialect != dialect_; })) {
      workspace = workspace->in_dialect(dialect_);
      documents = open(*workspace);
    }
    for (const project::Document* document : documents) {
      syntax::require_utf8_outside_comments(document->file().whole(), dialect_);
      total_ += document->script().statements().size();
    }

    engine::Session session(dialect_, environment(choice));
    define_schema(session, documents);
    TableFiles tables(table_options_, dialect_);
    tables.load_before(documents, session);
    const auto observer = [&](const engine::Executed& executed) {
      const bool goes_on = observe(session, executed);
      tables.load_after(executed, session);
      return goes_on;
    };
    for (const project::Document* document : documents) {
      started_ = Clock::now();
      if (!session.run(document->script(), observer)) break;
    }
    progress_.clear();
    if (shared_.format == "json") {
      print(report::render_run_json(statements_, dialect_));
    } else {
      print_stderr(summary(choice));
    }
    return failed_ > 0 ? Exit::Found : Exit::Clean;
  }

 private:
  std::vector<const project::Document*> open(const project::Workspace& workspace) const {
    return transformed(paths_, [&](const std::string& path) { return &workspace.open(path); });
  }

  size_t memory_budget() const {
    return std::clamp(most_steps_, default_steps, SIZE_MAX / bytes_per_step) * bytes_per_step;
  }

  /// Limits a result to what fits in memory as text. JSON is printed at the end, so its results count together.
  engine::Executed printable(const engine::Executed& executed) {
    const bool keeps_all = shared_.format == "json";
    const engine::Rows& rows = executed.result.rows;
    size_t bytes = keeps_all ? printed_bytes_ : 0;
    for (size_t row = 0; row < rows.size() && (keeps_all || row < most_rows_); ++row) {
      for (const Value& cell : rows[row]) bytes += bytes_per_printed_cell + 4 * size_of(cell);
    }
    if (bytes > memory_budget()) {
      const SqlError error(ErrorCode::Limit, "the result is too large to print", executed.statement->span);
      return {.statement = executed.statement, .nested = executed.nested, .result = {.error = error}};
    }
    printed_bytes_ = bytes;
    return executed;
  }

  engine::Environment environment(const project::DialectChoice& choice) {
    return {.clock = clock_,
            .step_budget = most_steps_,
            .memory_budget = memory_budget(),
            .progress = [this](uint64_t steps) { show_progress(steps); },
            .older_runtime = choice.older_runtime,
            .partition_rows = partition_rows_,
            .prunes = !no_pruning_};
  }

  /// Creates the objects of the --schema paths, without rows. Errors there show only when an object is needed.
  static void define_schema(engine::Session& session, const std::vector<const project::Document*>& documents) {
    for (const script::Script* schema : documents[0]->library().schema_scripts("create")) {
      if (std::ranges::any_of(documents, [&](const auto* document) { return &document->script() == schema; })) continue;
      session.define(*schema);
    }
  }

  bool observe(const engine::Session& session, const engine::Executed& executed) {
    report::RunStatement statement{.dialect = dialect_};
    if (timing_) statement.milliseconds = std::chrono::duration<double, std::milli>(Clock::now() - started_).count();
    statement.executed = printable(executed);
    const bool failed = statement.executed.result.error.has_value();
    const engine::VersionPtr rows = executed.target ? session.database().find(executed.target->id) : nullptr;
    const bool is_small_insert =
        executed.statement->kind == syntax::StatementKind::Insert && executed.result.storage.created < 2;
    if (rows && rows->partitions.size() > 1 && !is_small_insert) {
      statement.clustering = engine::measure_clustering(*rows, executed.target, *session.catalog(), dialect_);
    }
    if (shared_.format == "json") {
      statements_.push_back(std::move(statement));
    } else {
      progress_.clear();
      print(report::render_run_text(statement, most_rows_, output_palette()));
    }
    ++done_;
    if (failed) ++failed_;
    show_progress(0);
    started_ = Clock::now();
    return keep_going_ || !failed;
  }

  void show_progress(uint64_t steps) {
    if (done_ < total_) progress_.show(report::render_progress(done_, total_, steps));
  }

  std::string summary(const project::DialectChoice& choice) const {
    std::string outcome;
    if (failed_ > 0)
      outcome = keep_going_ ? fmt::format("; {} failed", failed_) : "; the last failed (--keep-going goes on)";
    return fmt::format("Ran {}{}. Dialect: {} ({}).\n", counted(done_, "statement"), outcome, dialect_name(dialect_),
                       report::printable(choice.reason));
  }

  SharedFlags shared_;
  std::vector<std::string> paths_;
  std::vector<std::string> table_options_;
  size_t partition_rows_ = engine::default_partition_rows;
  size_t most_rows_ = 100;
  size_t most_steps_ = default_steps;
  size_t printed_bytes_ = 0;
  int64_t clock_ = present_time();
  bool keep_going_ = false;
  bool no_pruning_ = false;
  bool timing_ = false;

  Dialect dialect_ = default_dialect;
  ProgressLine progress_;
  Clock::time_point started_;
  size_t total_ = 0;
  size_t done_ = 0;
  size_t failed_ = 0;
  std::vector<report::RunStatement> statements_;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<Run>(); }

}  // namespace mergelint::cli
