#pragma once

#include <string>

#include "driver/generate.hpp"
#include "report/terminal.hpp"

namespace mergelint::report {

/// The notes, the errors and the dialect, for standard error.
std::string render_generation_remarks(const driver::Generation& generation, const Palette& palette);
std::string render_generation_json(const driver::Generation& generation);

}  // namespace mergelint::report
