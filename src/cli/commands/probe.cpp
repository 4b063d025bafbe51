#include "report/probe.hpp"

#include "cli/console.hpp"
#include "cli/shared_flags.hpp"

namespace mergelint::cli {
namespace {

class Probe final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe("Print a read-only query that measures the loads' tables; --schema reads its saved result",
                   {"mergelint probe > probe.sql", "mergelint probe loads/orders.sql --dialect postgres"});
    flags.arguments("PATH", paths_, Flags::Need::Optional, "Files and folders (default: .); - is standard input");
    shared_.declare(flags, {"text"});
    flags.flag("--dbt", as_template_, "Name models and sources by ref() and source(), for dbt to compile");
  }

  Exit run() override {
    const project::Workspace workspace(shared_.options, paths_);
    driver::Probe probe = driver::probe(workspace.select(), as_template_);
    print(report::render_probe(probe, as_template_));
    if (probe.sql.empty() && probe.failures.empty())
      probe.failures.emplace_back(probe.gaps.empty() ? "there is no load to probe" : "no load can be probed");
    for (const std::string& failure : probe.failures) print_error(failure);
    return probe.failures.empty() ? Exit::Clean : Exit::Failed;
  }

 private:
  SharedFlags shared_;
  std::vector<std::string> paths_ = {"."};
  bool as_template_ = false;
};

}  // namespace

std::unique_ptr<Command> probe_command() { return std::make_unique<Probe>(); }

}  // namespace mergelint::cli
