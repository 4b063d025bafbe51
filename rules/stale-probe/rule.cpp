#include "lint/probe/results.hpp"

namespace mergelint::rules::stale_probe {
namespace {

void check(const lint::Context& context, lint::Findings& findings) {
  const catalog::Measurement* stale = context.shared<lint::ProbeResults>().stale;
  if (stale == nullptr) return;
  findings.push_back(
      {.severity = lint::Severity::Info,
       .message = "this load has changed since it was probed",
       .span = context.found().keyword,
       .label = "what was measured of its source is not used",
       .notes = {{"the result is for other text, or for another version of a view that it reads", stale->origin}},
       .help = "run `mergelint probe` again and save its result, or delete the load's rows from the old one"});
}

}  // namespace

extern const lint::Rule rule{"stale-probe", lint::Severity::Info,
                             "a probe's saved result is of an earlier version of the load", check};

}  // namespace mergelint::rules::stale_probe
