#include <fmt/format.h>

#include "cli/console.hpp"
#include "cli/shared_flags.hpp"
#include "project/workspace.hpp"
#include "report/explanation.hpp"
#include "text/atomic_write.hpp"

namespace mergelint::cli {
namespace {

class Explain final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe("Show how one MERGE joins, what is known of it, and which partitions it reads and rewrites",
                   {"mergelint explain load.sql", "mergelint explain load.sql:42 --svg partitions.svg"});
    flags.argument("FILE", path_, Flags::Need::Required, "The file, or FILE:LINE if it has several MERGEs");
    shared_.declare(flags);
    flags.option("--svg", "FILE", svg_, "Also draw the map of partitions in this file");
  }

  Exit run() override {
    const std::optional<int> line = take_line(path_);
    const project::Workspace workspace(shared_.options, {path_});
    try {
      show(driver::explain(workspace.open(path_), line));
    } catch (const SqlError& error) {
      throw InputError(fmt::format("{}: {}", error.span ? error.span.where() : path_, error.what()));
    }
    return Exit::Clean;
  }

 private:
  void show(const driver::Explanation& explanation) const {
    print(shared_.format == "json" ? report::render_explanation_json(explanation)
                                   : report::render_explanation(explanation, output_palette()));
    if (svg_.empty()) return;
    if (!explanation.partitions) throw InputError(fmt::format("{}: not written, as {}", svg_, explanation.uncounted));
    write_output_file(svg_, report::render_explanation_svg(explanation), "<svg", "an SVG picture");
  }

  SharedFlags shared_;
  std::string path_;
  std::string svg_;
};

}  // namespace

std::unique_ptr<Command> explain_command() { return std::make_unique<Explain>(); }

}  // namespace mergelint::cli
