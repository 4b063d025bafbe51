#include "lint/rule.hpp"

namespace mergelint::rules::invalid_directive {

// The driver reports it, since it is about a file's comments and not about a MERGE.
extern const lint::Rule rule{
    .name = "invalid-directive",
    .level = lint::Severity::Warning,
    .summary = "a mergelint comment cannot be understood, so it does nothing",
};

}  // namespace mergelint::rules::invalid_directive
