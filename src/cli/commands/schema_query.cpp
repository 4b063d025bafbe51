#include "cli/command.hpp"
#include "cli/console.hpp"
#include "project/exports/queries.hpp"

namespace mergelint::cli {
namespace {

class SchemaQuery final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe("Print a Snowflake query whose saved result --schema reads",
                   {"mergelint schema-query sales.public", "mergelint schema-query --clustering sales.public.orders"});
    flags.argument("DATABASE[.SCHEMA]", scope_, Flags::Need::Optional,
                   "Whose tables to list; by default the current database's");
    flags.repeated("--clustering", "TABLE", measured_, "Also measure this table's partitions; may be repeated");
  }

  Exit run() override {
    print(project::export_query(scope_, measured_));
    return Exit::Clean;
  }

 private:
  std::string scope_;
  std::vector<std::string> measured_;
};

}  // namespace

std::unique_ptr<Command> schema_query_command() { return std::make_unique<SchemaQuery>(); }

}  // namespace mergelint::cli
