#include "lint/source_key.hpp"

#include "lint/duplicates.hpp"
#include "lint/probe/key_findings.hpp"

namespace mergelint::lint {

const analysis::SourceKey& source_key(const Context& context) {
  static const analysis::SourceKey measured{analysis::KeyVerdict::Evidence};
  const analysis::SourceKey& key = context.shared<Duplicates>().key;
  return !key.evidence && has_measured_duplicates(context) ? measured : key;
}

}  // namespace mergelint::lint
