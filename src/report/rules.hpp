#pragma once

#include <span>
#include <string>

#include "driver/rules.hpp"
#include "report/terminal.hpp"

namespace mergelint::report {

std::string render_rules(std::span<const driver::ListedRule> rules, const Palette& palette);
std::string render_rules_json(std::span<const driver::ListedRule> rules);
/// The manual's page of rules.
std::string render_rules_markdown(std::span<const driver::ListedRule> rules);
/// Markdown, with its headings painted.
std::string render_page(const driver::ListedRule& rule, const Palette& palette);

}  // namespace mergelint::report
