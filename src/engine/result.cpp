#include "engine/result.hpp"

namespace mergelint::engine {

std::string_view error_name(ErrorCode code) {
  switch (code) {
    case ErrorCode::Syntax: return "syntax";
    case ErrorCode::Invalid: return "invalid";
    case ErrorCode::Unsupported: return "unsupported";
    case ErrorCode::MultiMatch: return "multi-match";
    case ErrorCode::Constraint: return "constraint";
    case ErrorCode::Conversion: return "conversion";
    case ErrorCode::DivisionByZero: return "division-by-zero";
    case ErrorCode::Cardinality: return "cardinality";
    case ErrorCode::Raised: return "raised";
    case ErrorCode::Limit: break;
  }
  return "limit";
}

void MergeTrace::reset(size_t source_width, size_t clauses) {
  source.reset(source_width);
  pairs.clear();
  unmatched_source.clear();
  unmatched_target.clear();
  partitions.clear();
  fired.assign(clauses, false);
}

}  // namespace mergelint::engine
