#include "report/rules.hpp"

#include "cli/command.hpp"
#include "cli/console.hpp"

namespace mergelint::cli {
namespace {

class Rules final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe("List the rules, or print the page of one", {"mergelint rules", "mergelint rules multi-match"});
    flags.argument("NAME", name_, Flags::Need::Optional, "The rule whose page is wanted");
    flags.choice("--format", {"text", "json", "markdown"}, format_, "Output format");
  }

  Exit run() override {
    const auto rules = name_.empty() ? driver::all_rules() : std::span(&driver::require_rule(name_), 1);
    if (format_ == "json") {
      print(report::render_rules_json(rules));
    } else if (!name_.empty()) {
      print(report::render_page(rules.front(), format_ == "text" ? output_palette() : report::Palette()));
    } else {
      print(format_ == "text" ? report::render_rules(rules, output_palette()) : report::render_rules_markdown(rules));
    }
    return Exit::Clean;
  }

 private:
  std::string name_;
  std::string format_ = "text";
};

}  // namespace

std::unique_ptr<Command> rules_command() { return std::make_unique<Rules>(); }

}  // namespace mergelint::cli
