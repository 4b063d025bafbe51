#pragma once

#include <string_view>

#include "report/terminal.hpp"

namespace mergelint::cli {

/// Writes results to standard output. A closed pipe is no error; any other failure throws InputError.
void print(std::string_view text);
/// Writes to standard error, as it is.
void print_stderr(std::string_view text);
/// Writes "error: MESSAGE" to standard error, with its control characters escaped.
void print_error(std::string_view message);

/// Colour only on a terminal, and never with NO_COLOR set.
report::Palette output_palette();
report::Palette stderr_palette();

}  // namespace mergelint::cli
