#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mergelint {

class SourceFile;

/// Gives the file new bytes, through symbolic links and keeping its mode. Whatever happens, the file is wholly old or
/// wholly new. Throws InputError if it is read-only, has changed since it was read, or cannot be written.
void write_atomically(const SourceFile& file, std::string_view bytes);

/// Writes a file that a flag names, atomically. A file that is there already must be empty or hold `marker`, so that a
/// flag whose value was forgotten destroys no SQL. `noun` is what it should be, such as "a baseline". Throws
/// InputError.
void write_output_file(const std::string& path, std::string_view text, std::string_view marker, std::string_view noun);

/// Deletes the temporary files that killed processes left beside these paths. Those of running ones stay.
void remove_unfinished_files(const std::vector<std::string>& neighbours);

}  // namespace mergelint
