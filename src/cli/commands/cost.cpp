#include "report/cost.hpp"

#include "cli/console.hpp"
#include "cli/shared_flags.hpp"
#include "driver/cost/cost.hpp"

namespace mergelint::cli {
namespace {

class Cost final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe("Rank the MERGEs of a query history by cost, and say what to change in each",
                   {"mergelint cost --history history.csv", "mergelint cost --history jobs.json loads/ --schema ddl/",
                    "zcat history.csv.gz | mergelint cost --history - --format markdown"});
    flags.arguments("PATH", paths_, Flags::Need::Optional, "Files and folders that may hold the MERGEs (default: .)");
    flags.repeated("--history", "FILE", options_.histories,
                   "An export as CSV or JSON; - is standard input; may be repeated");
    shared_.declare(flags, {"text", "json", "markdown"});
    flags.count("--top", options_.top, "List this many of the dearest (default: 20, and all in JSON)");
    flags.list("--ignore", "RULES", options_.ignored_rules, "Do not run these rules");
    flags.flag("-v,--verbose", verbose_, "Also show each finding in full");
    flags.count("-j,--jobs", options_.jobs, "Threads (default: one for each core)");
  }

  Exit run() override {
    constexpr size_t usual_top = 20;
    if (options_.histories.empty())
      throw InputError("cost needs --history FILE; mergelint schema-query --history prints the query that exports one");
    const std::string& format = shared_.format;
    if (options_.top == 0 && format != "json") options_.top = usual_top;
    const project::Workspace workspace(shared_.options, paths_);
    const driver::Ranking ranking = driver::rank_by_cost(workspace, options_);
    if (format == "text") print(report::render_cost(ranking, verbose_, output_palette()));
    if (format == "json") print(report::render_cost_json(ranking));
    if (format == "markdown") print(report::render_cost_markdown(ranking));
    for (const std::string& failure : ranking.failures) print_error(failure);
    return ranking.failures.empty() ? Exit::Clean : Exit::Failed;
  }

 private:
  SharedFlags shared_;
  std::vector<std::string> paths_ = {"."};
  driver::CostOptions options_;
  bool verbose_ = false;
};

}  // namespace

std::unique_ptr<Command> cost_command() { return std::make_unique<Cost>(); }

}  // namespace mergelint::cli
