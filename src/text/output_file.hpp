#pragma once

#include <string>
#include <string_view>

namespace mergelint {

/// Writes a file that a flag names, atomically. A file that is there already must be empty or hold `marker`, so that a
/// flag whose value was forgotten destroys no SQL. `noun` is what it should be, such as "a baseline". Throws
/// InputError.
void write_output_file(const std::string& path, std::string_view text, std::string_view marker, std::string_view noun);

}  // namespace mergelint
