#include "project/history/input.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "text/error.hpp"

namespace mergelint::project::history {
namespace {

constexpr size_t block_size = size_t{1} << 20U;

/// What to do about a file in a format that engines export, but that is no text. Empty for any other.
std::string_view binary_format_advice(std::string_view start) {
  if (start.starts_with("\x1F\x8B")) return "it is compressed; unpack it, or pipe it from zcat to --history -";
  if (start.starts_with("PK\x03\x04")) return "it is a workbook or a zip archive; save it as CSV";
  if (start.starts_with("PAR1")) return "it is a Parquet file; export the history as CSV or JSON";
  return {};
}

}  // namespace

Input::Input(const std::string& path)
    : name_(path == "-" ? "<stdin>" : path),
      file_(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (!file_) throw InputError(fmt::format("{}: {}", name_, last_system_error()));
  read_bytes(text_, block_size);
  if (const std::string_view advice = binary_format_advice(text_); !advice.empty())
    throw InputError(fmt::format("{}: {}", name_, advice));
  if (text_.starts_with("\xEF\xBB\xBF")) drop(3);
  if (text_.starts_with("\xFF\xFE")) encoding_ = Encoding::Utf16Little;
  if (text_.starts_with("\xFE\xFF")) encoding_ = Encoding::Utf16Big;
  if (encoding_ == Encoding::Utf8) return;
  undecoded_ = std::exchange(text_, {}).substr(2);
  decode_whole_characters();
}

bool Input::read_more() {
  const size_t before = text_.size();
  read_bytes(encoding_ == Encoding::Utf8 ? text_ : undecoded_, std::max(block_size, before));
  if (encoding_ != Encoding::Utf8) decode_whole_characters();
  return text_.size() > before;
}

void Input::read_bytes(std::string& bytes, size_t count) {
  if (is_at_end_) return;
  size_t size = bytes.size();
  bytes.resize(size + count);
  while (size < bytes.size() && !is_at_end_) {
    const ssize_t got = ::read(file_.number(), bytes.data() + size, bytes.size() - size);
    if (got < 0 && errno != EINTR) throw InputError(fmt::format("{}: {}", name_, last_system_error()));
    if (got > 0) size += static_cast<size_t>(got);
    is_at_end_ = got == 0;
  }
  bytes.resize(size);
}

/// A block may end inside a surrogate pair, whose first half then waits for the next.
void Input::decode_whole_characters() {
  const std::string decoded = decode(undecoded_, encoding_);
  undecoded_.erase(0, encoded_size(decoded, encoding_));
  text_ += decoded;
  if (undecoded_.size() > (is_at_end_ ? 1U : 3U))
    throw InputError(name_ + ": not valid UTF-16, which its byte order mark says that it is");
}

}  // namespace mergelint::project::history
