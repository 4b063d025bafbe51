#include "lint/rule.hpp"

namespace mergelint::rules {

// The driver reports it, for comments and for the configuration.
extern const lint::Rule unused_declaration{
    .name = "unused-declaration",
    .level = lint::Severity::Info,
    .summary = "a declaration fits no table of the project",
};

}  // namespace mergelint::rules
