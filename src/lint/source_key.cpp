#include "lint/source_key.hpp"

namespace mergelint::lint {
namespace {

struct SharedLineage {
  explicit SharedLineage(const Context& context) : lineage(context.statement()) {}
  analysis::Lineage lineage;
};

struct SharedKey {
  explicit SharedKey(const Context& context) {
    if (!context.found().one_of_several) key = analysis::source_key(lineage_of(context));
  }
  analysis::SourceKey key;
};

}  // namespace

const analysis::SourceKey& source_key(const Context& context) { return context.shared<SharedKey>().key; }

std::string_view verdict_name(analysis::KeyVerdict verdict) {
  switch (verdict) {
    case analysis::KeyVerdict::Evidence: return "evidence";
    case analysis::KeyVerdict::Declared: return "declared";
    case analysis::KeyVerdict::Proven: return "proven";
    case analysis::KeyVerdict::Unknown: break;
  }
  return "unknown";
}

const analysis::Lineage& lineage_of(const Context& context) { return context.shared<SharedLineage>().lineage; }

}  // namespace mergelint::lint
