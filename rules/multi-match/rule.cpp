
#include "lint/duplicates.hpp"
#include "lint/key_finding.hpp"
#include "lint/probe/key_findings.hpp"

namespace mergelint::rules::multi_match {
namespace {

void check(const lint::Context& context, lint::Findings& findings) {
  const auto& duplicates = context.shared<lint::Duplicates>();
  if (!duplicates.is_reported_as(lint::Duplicates::Harm::MultiMatch))
    return lint::report_measured_duplicates(context, lint::Duplicates::Harm::MultiMatch, findings);

  lint::Finding finding = lint::describe_evidence(context);
  if (duplicates.happens()) finding.severity = lint::Severity::Error;
  if (!finding.witness) finding.notes.push_back({lint::multi_match_outcome(context)});
  findings.push_back(std::move(finding));
}

}  // namespace

extern const lint::Rule rule{
    .name = "multi-match",
    .level = lint::Severity::Warning,
    .summary = "two source rows can change one target row",
    .check = check,
    .topic = lint::Topic::RepeatedKey,
    .generate_help = "choose each key's row with --latest-by, or widen --key",
};

}  // namespace mergelint::rules::multi_match
