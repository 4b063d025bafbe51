#include <fmt/format.h>

#include <algorithm>

#include "lint/duplicates.hpp"
#include "lint/key_finding.hpp"
#include "lint/witness.hpp"
#include "text/ascii.hpp"

namespace mergelint::rules::multi_match_check_disabled {
namespace {

/// Whether the source is proven or declared unique. An unenforced key is not enough: the check exists for those.
bool is_vouched_for(const analysis::SourceKey& key) {
  return key.verdict == analysis::KeyVerdict::Proven ||
         (key.verdict == analysis::KeyVerdict::Declared &&
          std::ranges::count(key.facts, catalog::Trust::Unenforced, &analysis::KeyFact::trust) == 0);
}

void check(const lint::Context& context, lint::Findings& findings) {
  if (lint::environment_of(context).checks_duplicates) return;
  const auto& duplicates = context.shared<lint::Duplicates>();
  if (duplicates.harm != lint::Duplicates::Harm::MultiMatch || is_vouched_for(duplicates.key)) return;

  const std::string setting = to_upper(duplicates.policy.setting);
  lint::Finding finding{
      .message = fmt::format("if two source rows match one row of {}, any one of them wins without an error",
                             context.target().name),
      .span = context.found().keyword,
      .label = fmt::format("runs with {} = FALSE", setting),
      .help =
          fmt::format("leave {} on, and choose one row per {} with ROW_NUMBER", setting, lint::listed_key(context))};
  const auto set = context.timeline().setting(context.index(), duplicates.policy.setting);
  if (set && set->origin) finding.notes.push_back({"the check is turned off here", set->origin});

  verify::Goal goal = verify::multi_match_goal();
  goal.about = lint::written_value(context);
  finding.witness = lint::duplicate_witness(
      context, lint::find_witness(context, lint::with_several_outcomes(goal), lint::UnenforcedKeys::MayBreak));
  findings.push_back(std::move(finding));
}

}  // namespace

extern const lint::Rule rule{"multi-match-check-disabled", lint::Severity::Warning,
                             "the engine's check for duplicate matches is turned off", check};

}  // namespace mergelint::rules::multi_match_check_disabled
