#include "text/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include "text/ascii.hpp"
#include "text/descriptor.hpp"
#include "text/edit.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"
#include "text/unfinished_file.hpp"

namespace mergelint {

void write_output_file(const std::string& path, std::string_view text, std::string_view marker, std::string_view noun) {
  const Descriptor made(::open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666));
  struct stat status{};
  if (!made || ::fstat(made.number(), &status) != 0) throw InputError(fmt::format("{}: {}", path, last_system_error()));
  if (!S_ISREG(status.st_mode)) throw InputError(path + ": not an ordinary file");
  const auto old = SourceFile::read(path);
  if (!trim(old->text()).empty() && old->text().find(marker) == std::string_view::npos) {
    throw InputError(fmt::format("{}: left unchanged: it is not {}", path, noun));
  }
  remove_unfinished_files({path});
  write_atomically(*old, text);
}

}  // namespace mergelint
