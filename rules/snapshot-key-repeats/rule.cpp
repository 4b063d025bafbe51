#include <fmt/format.h>

#include "lint/duplicates.hpp"
#include "lint/key_finding.hpp"
#include "lint/spelling.hpp"

namespace mergelint::rules::snapshot_key_repeats {
namespace {

void check(const lint::Context& context, lint::Findings& findings) {
  if (context.merge().form != LoadForm::Snapshot ||
      !context.shared<lint::Duplicates>().is_reported_as(lint::Duplicates::Harm::DuplicateInsert)) {
    return;
  }
  lint::Finding& finding = findings.emplace_back(lint::describe_evidence(context));
  finding.message = fmt::format("the snapshot {} can get two live versions of one {}", lint::target_name(context),
                                lint::listed_key(context));
  if (finding.witness) finding.witness->outcome = "dbt stores both rows as live versions.";
}

}  // namespace

extern const lint::Rule rule{
    .name = "snapshot-key-repeats",
    .summary = "a snapshot's query can give one unique_key twice",
    .check = check,
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::snapshot_key_repeats
