#include "lint/rule.hpp"

namespace mergelint::rules {

// The driver reports it, once the other rules have run.
extern const lint::Rule unused_ignore{
    .name = "unused-ignore",
    .level = lint::Severity::Info,
    .summary = "an ignore comment hides no finding",
};

}  // namespace mergelint::rules
