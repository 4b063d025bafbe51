#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/shared_flags.hpp"
#include "driver/rules.hpp"
#include "project/exports/queries.hpp"
#include "project/history/export_query.hpp"
#include "project/workspace.hpp"

namespace mergelint::cli {
namespace {

class SchemaQuery final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe("Print a query whose saved result --schema or cost --history reads",
                   {"mergelint schema-query sales.public", "mergelint schema-query --clustering sales.public.orders",
                    "mergelint schema-query --history --dialect bigquery --region eu"});
    flags.argument("DATABASE[.SCHEMA]", scope_, Flags::Need::Optional,
                   "Whose tables to list; by default the current database's");
    flags.repeated("--clustering", "TABLE", measured_, "Also measure this table's partitions; may be repeated");
    declare_dialect(flags, "--dialect", dialect_, "The engine to ask");
    flags.flag("--history", history_, "Export the runs of MERGEs, for mergelint cost");
    flags.count("--days", days_, "How far back --history goes (default 14)");
    flags.option("--region", "NAME", region_, "BigQuery's region for --history (default us)");
  }

  Exit run() override {
    if (history_) return print_history_query();
    if (days_ != 0 || !region_.empty()) throw InputError("--days and --region go with --history");
    print(project::export_query(scope_, measured_, dialect()));
    return Exit::Clean;
  }

 private:
  /// It opens no project, whose `schema` may name the very export that is about to be made.
  Dialect dialect() const {
    if (dialect_) return *dialect_;
    const project::Workspace here({.rule_names = driver::rule_names()}, {});
    return here.usual_dialect(here.locate("."));
  }

  Exit print_history_query() const {
    constexpr size_t usual_days = 14;
    if (!scope_.empty() || !measured_.empty())
      throw InputError("--history exports the MERGEs of every database, so it takes no name and no --clustering");
    print(project::history::export_query(dialect(), days_ != 0 ? days_ : usual_days, region_));
    return Exit::Clean;
  }

  std::optional<Dialect> dialect_;
  bool history_ = false;
  size_t days_ = 0;
  std::string region_;
  std::string scope_;
  std::vector<std::string> measured_;
};

}  // namespace

std::unique_ptr<Command> schema_query_command() { return std::make_unique<SchemaQuery>(); }

}  // namespace mergelint::cli
