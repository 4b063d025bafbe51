#include "report/rules.hpp"

#include <fmt/format.h>

#include "lint/rule.hpp"
#include "lint/severity.hpp"
#include "report/json_value.hpp"

namespace mergelint::report {

std::string render_rules(std::span<const driver::ListedRule> rules, const Palette& palette) {
  Table table{.columns = {"rule", "level", "finds"}};
  for (const auto& [rule, page] : rules) {
    table.rows.push_back({std::string(rule.name), std::string(severity_name(rule.level)), std::string(rule.summary)});
  }
  return render_tables({table}, 0, palette) + "\n'mergelint rules NAME' prints a rule's page.\n";
}

std::string render_rules_json(std::span<const driver::ListedRule> rules) {
  Json list = Json::array();
  for (const auto& [rule, page] : rules) {
    list.push_back(
        {{"name", rule.name}, {"level", severity_name(rule.level)}, {"summary", rule.summary}, {"page", page}});
  }
  return json_text({{"version", 1}, {"rules", std::move(list)}});
}

std::string render_rules_markdown(std::span<const driver::ListedRule> rules) {
  std::string text = R"(# Rules

<!-- Written by `mergelint rules --format markdown`. -->

An `error` is rejected by the engine, or goes wrong on any ordinary data. A `warning` goes wrong on data that the
statement's own shape allows. An `info` is advice, or something unknown. A rule that is `off` runs when `--select` or the
[configuration](configuration.md) names it. The table gives the level of most of a rule's findings; its page gives the rest.

| rule | level | finds |
|---|---|---|
)";
  for (const auto& [rule, page] : rules) {
    text += fmt::format("| [{0}](../rules/{0}/rule.md) | {1} | {2} |\n", rule.name, severity_name(rule.level),
                        rule.summary);
  }
  return text;
}

std::string render_page(const driver::ListedRule& rule, const Palette& palette) {
  std::string text;
  for (std::string_view rest = rule.page; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    text.append(line.starts_with('#') ? palette.paint(Tone::Strong, line) : line).append("\n");
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
  }
  return text;
}

}  // namespace mergelint::report
