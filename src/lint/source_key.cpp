#include "lint/source_key.hpp"

#include "lint/duplicates.hpp"
#include "lint/probe/key_findings.hpp"

namespace mergelint::lint {

const analysis::SourceKey& source_key(const Context& context) {
  static const analysis::SourceKey measured{analysis::KeyVerdict::Evidence};
  const analysis::SourceKey& key = context.shared<Duplicates>().key;
  return !key.evidence && has_measured_duplicates(context) ? measured : key;
}

std::string_view verdict_name(analysis::KeyVerdict verdict) {
  constexpr std::string_view names[] = {"evidence", "unknown", "declared", "proven"};
  return names[static_cast<size_t>(verdict)];
}

}  // namespace mergelint::lint
