#include "lint/source_key.hpp"

#include "lint/duplicates.hpp"

namespace mergelint::lint {

const analysis::SourceKey& source_key(const Context& context) { return context.shared<Duplicates>().key; }

std::string_view verdict_name(analysis::KeyVerdict verdict) {
  switch (verdict) {
    case analysis::KeyVerdict::Evidence: return "evidence";
    case analysis::KeyVerdict::Declared: return "declared";
    case analysis::KeyVerdict::Proven: return "proven";
    case analysis::KeyVerdict::Unknown: break;
  }
  return "unknown";
}

}  // namespace mergelint::lint
