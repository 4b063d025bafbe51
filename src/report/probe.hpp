#pragma once

#include <string>

#include "driver/probe.hpp"

namespace mergelint::report {

/// The query, under a comment that says what it reads and what it leaves out. `as_template` is as it was made.
std::string render_probe(const driver::Probe& probe, bool as_template);

}  // namespace mergelint::report
