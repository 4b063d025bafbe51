#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/shared_flags.hpp"
#include "driver/rules.hpp"
#include "project/exports/queries.hpp"
#include "project/workspace.hpp"

namespace mergelint::cli {
namespace {

class SchemaQuery final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe("Print a query whose saved result --schema reads",
                   {"mergelint schema-query sales.public", "mergelint schema-query --clustering sales.public.orders"});
    flags.argument("DATABASE[.SCHEMA]", scope_, Flags::Need::Optional,
                   "Whose tables to list; by default the current database's");
    flags.repeated("--clustering", "TABLE", measured_, "Also measure this table's partitions; may be repeated");
    declare_dialect(flags, "--dialect", dialect_, "The engine to ask");
  }

  Exit run() override {
    print(project::export_query(scope_, measured_, dialect()));
    return Exit::Clean;
  }

 private:
  /// It opens no project, whose `schema` may name the very export that is about to be made.
  Dialect dialect() const {
    if (dialect_) return *dialect_;
    const project::Workspace here({.rule_names = driver::rule_names()}, {});
    const std::string folder = here.locate(".");
    const auto& of_tools = here.dialect_of_tools(folder);
    return here.config_of(folder).dialect.value_or(of_tools ? of_tools->dialect : default_dialect);
  }

  std::optional<Dialect> dialect_;
  std::string scope_;
  std::vector<std::string> measured_;
};

}  // namespace

std::unique_ptr<Command> schema_query_command() { return std::make_unique<SchemaQuery>(); }

}  // namespace mergelint::cli
