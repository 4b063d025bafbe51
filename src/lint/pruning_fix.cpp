#include "lint/pruning_fix.hpp"

#include "lint/verified_fix.hpp"

namespace mergelint::lint {

void add_checked_fix(const Context& context, Proposal proposal, Finding& finding) {
  const catalog::Table& target = *context.merge().target.table;
  if (!proposal.doubt && target.doubtful)
    proposal.doubt = {"it is not certain which DDL is the target's", target.origin};
  if (!proposal.doubt && context.found().one_of_several) proposal.doubt = {"the template can expand in other ways too"};
  const bool safe = !proposal.doubt && proposal.awaited_declarations.empty();
  if (proposal.doubt) {
    finding.notes.push_back(std::move(*proposal.doubt));
    proposal.awaited_declarations.clear();
  }
  FixVerdict verdict = verify_fix(context, proposal.replacements, proposal.immutable);
  if (!verdict.passed()) {
    if (!finding.witness) finding.witness = std::move(verdict.breaking_rows);
    finding.notes.push_back({verdict.reason.empty()
                                 ? "no fix is offered, as the executor found rows that it changes"
                                 : "no fix is offered, as it could not be verified: " + verdict.reason});
    return;
  }
  finding.fix = {.safety = safe ? Fix::Safety::Safe : Fix::Safety::Unsafe,
                 .summary = std::move(proposal.summary),
                 .replacements = std::move(proposal.replacements),
                 .assumes = std::move(verdict.assumes),
                 .awaited_declarations = std::move(proposal.awaited_declarations),
                 .cases = verdict.cases};
}

bool add_scan_counts(const Context& context, const std::vector<Replacement>& replacements, Finding& finding) {
  finding.partitions = count_scans(context, replacements);
  return !finding.partitions || finding.partitions->after < finding.partitions->before;
}

}  // namespace mergelint::lint
