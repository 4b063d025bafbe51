#include "lint/rule.hpp"

namespace mergelint::rules::unused_declaration {

// The driver reports it, for comments and for the configuration.
extern const lint::Rule rule{
    .name = "unused-declaration",
    .level = lint::Severity::Info,
    .summary = "a declaration fits no table of the project",
};

}  // namespace mergelint::rules::unused_declaration
