#include "lint/rule.hpp"

namespace mergelint::rules {

// The driver reports it, since it is about a file's comments and not about a MERGE.
extern const lint::Rule invalid_directive{
    .name = "invalid-directive",
    .level = lint::Severity::Warning,
    .summary = "a mergelint comment cannot be understood, so it does nothing",
};

}  // namespace mergelint::rules
