#include "lint/rule.hpp"

namespace mergelint::rules::unused_ignore {

// The driver reports it, once the other rules have run.
extern const lint::Rule rule{
    .name = "unused-ignore",
    .level = lint::Severity::Info,
    .summary = "an ignore comment hides no finding",
};

}  // namespace mergelint::rules::unused_ignore
