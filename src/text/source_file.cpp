#include "text/source_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "text/ascii.hpp"
#include "text/descriptor.hpp"
#include "text/error.hpp"

namespace mergelint {
namespace {

constexpr char ctrl_z = '\x1A';
constexpr uint32_t block_size = 1024;

void check_size(size_t size, const std::string& path) {
  if (size > max_file_size) {
    throw InputError(path + ": larger than the limit of " + std::to_string(max_file_size >> 20U) + " MB");
  }
}

Encoding encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return Encoding::Utf16Little;
  return bytes.starts_with("\xFE\xFF") ? Encoding::Utf16Big : Encoding::Utf8;
}

size_t bom_size(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return 3;
  return encoding_of(bytes) == Encoding::Utf8 ? 0 : 2;
}

bool is_ascii_byte(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool is_control(char c) { return static_cast<unsigned char>(c) < 0x20 && !is_space(c); }

/// Text may hold the odd control character, or be padded with NULs; random bytes have one in ten.
void reject_binary(const SourceFile& file) {
  const std::string_view text = file.text().substr(0, 8192);
  if (text.find('\0') == std::string_view::npos) return;
  const auto controls = static_cast<size_t>(std::ranges::count_if(text, is_control));
  if (controls < 4 || controls * 32 < count_code_points(text)) return;
  throw InputError(file.whole().part(text.find('\0')).start().where() +
                   ": binary data, not text; if it is UTF-32, or UTF-16 without a byte order mark, save it as UTF-8");
}

}  // namespace

std::string read_bytes(int descriptor, const std::string& path) {
  struct stat status{};
  const size_t expected = ::fstat(descriptor, &status) == 0 ? static_cast<size_t>(status.st_size) : 0;
  check_size(expected, path);
  std::string bytes(expected + 1, '\0');
  size_t size = 0;
  while (true) {
    if (size == bytes.size()) bytes.resize(std::min(2 * size + 65536, max_file_size + 1));
    const ssize_t count = ::read(descriptor, bytes.data() + size, bytes.size() - size);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw InputError(path + ": " + last_system_error());
    if (count > 0) size += static_cast<size_t>(count);
    check_size(size, path);
    // A file that was asked for more than its size, and gave just that, is at its end.
    if (expected > 0 && size == expected && S_ISREG(status.st_mode)) break;
  }
  bytes.resize(size);
  return bytes;
}

void require_utf8(Span text) {
  const size_t at = find_invalid_utf8(text.text());
  if (at == text.text().size()) return;
  throw InputError(fmt::format("{}: byte 0x{:02X} is not UTF-8, and its meaning matters here; save the file as UTF-8",
                               text.part(at, at + 1).where(), static_cast<unsigned char>(text.text()[at])));
}

std::shared_ptr<const SourceFile> SourceFile::read(const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw InputError(path + ": " + last_system_error());
  return from_bytes(path, read_bytes(file.number(), path));
}

std::shared_ptr<const SourceFile> SourceFile::from_bytes(std::string path, std::string bytes) {
  check_size(bytes.size(), path);
  std::shared_ptr<const SourceFile> file(new SourceFile(std::move(path), std::move(bytes)));
  reject_binary(*file);
  // A last odd byte, such as a Ctrl-Z, is no part of UTF-16.
  if (file->encoding_ != Encoding::Utf8 && 2 + encoded_size(file->decoded_, file->encoding_) + 1 < file->bytes_.size())
    throw InputError(file->whole().finish().where() + ": not valid UTF-16, which its byte order mark says that it is");
  return file;
}

SourceFile::SourceFile(std::string path, std::string bytes)
    : path_(std::move(path)),
      bytes_(std::move(bytes)),
      encoding_(encoding_of(bytes_)),
      decoded_(encoding_ == Encoding::Utf8 ? std::string() : decode(std::string_view(bytes_).substr(2), encoding_)),
      root_(*this, visible_text()) {}

std::string_view SourceFile::visible_text() const {
  std::string_view all = encoding_ == Encoding::Utf8 ? bytes().substr(bom_size(bytes_)) : decoded_;
  while (all.ends_with(ctrl_z) || all.ends_with('\0')) all.remove_suffix(1);
  return all;
}

bool SourceFile::is_unicode() const {
  return is_unicode_.get([this] { return is_utf8(text()); });
}

const std::vector<uint32_t>& SourceFile::line_starts() const {
  return line_starts_.get([this] {
    const std::string_view all = text();
    std::vector<uint32_t> starts{0};
    // A search for one byte is many times faster than a loop that tests for two.
    size_t feed = all.find('\n');
    size_t carriage = all.find('\r');
    for (size_t at = std::min(feed, carriage); at != std::string_view::npos; at = std::min(feed, carriage)) {
      if (at == feed || at + 1 != feed) starts.push_back(static_cast<uint32_t>(at + 1));
      (at == feed ? feed : carriage) = all.find(all[at], at + 1);
    }
    return starts;
  });
}

SourceFile::Extent SourceFile::extent_before(uint32_t offset) const {
  const auto extended = [this](Extent extent, std::string_view more) {
    return Extent{extent.code_points + static_cast<uint32_t>(count_code_points(more)),
                  extent.bytes + static_cast<uint32_t>(encoded_size(more, encoding_))};
  };
  const std::vector<Extent>& blocks = block_starts_.get([&] {
    std::vector<Extent> starts(1);
    for (size_t at = 0; at + block_size <= text().size(); at += block_size)
      starts.push_back(extended(starts.back(), text().substr(at, block_size)));
    return starts;
  });
  const uint32_t rest = offset % block_size;
  return extended(blocks[offset / block_size], text().substr(offset - rest, rest));
}

size_t SourceFile::code_points_between(uint32_t begin, uint32_t end) const {
  const std::string_view start = text().substr(begin, std::min(end - begin, block_size));
  if ((start.size() < block_size && std::ranges::all_of(start, is_ascii_byte)) || !is_unicode()) return end - begin;
  return extent_before(end).code_points - extent_before(begin).code_points;
}

int SourceFile::line_count() const { return static_cast<int>(line_starts().size()); }

std::string_view SourceFile::line(int number) const {
  if (number < 1 || number > line_count()) return {};
  const auto index = static_cast<size_t>(number);
  const size_t begin = line_starts()[index - 1];
  const size_t end = number < line_count() ? line_starts()[index] : text().size();
  std::string_view found = text().substr(begin, end - begin);
  while (found.ends_with('\n') || found.ends_with('\r')) found.remove_suffix(1);
  return found;
}

Place SourceFile::place(uint32_t begin, uint32_t end) const {
  const auto line_and_column = [this](uint32_t offset) {
    const auto next = std::ranges::upper_bound(line_starts(), offset);
    const uint32_t start = *(next - 1);
    return std::pair(static_cast<int>(next - line_starts().begin()),
                     static_cast<int>(code_points_between(start, offset)) + 1);
  };
  Place found{this, begin, end};
  std::tie(found.line, found.column) = line_and_column(begin);
  std::tie(found.end_line, found.end_column) = line_and_column(end);
  return found;
}

std::string_view SourceFile::line_end_at(uint32_t offset) const {
  const std::vector<uint32_t>& starts = line_starts();
  const auto next = std::ranges::upper_bound(starts, offset);
  // The last line has no end, and takes that of the line before it.
  const std::string_view ended = text().substr(0, next == starts.end() ? starts.back() : *next);
  if (ended.ends_with("\r\n")) return "\r\n";
  return ended.ends_with('\r') ? "\r" : "\n";
}

size_t SourceFile::byte_offset(uint32_t offset) const {
  return bom_size(bytes_) + (encoding_ == Encoding::Utf8 ? offset : extent_before(offset).bytes);
}

std::optional<std::string> SourceFile::encode(std::string_view new_text) const {
  if (is_unicode()) return is_utf8(new_text) ? std::optional(mergelint::encode(new_text, encoding_)) : std::nullopt;
  // The code page is unknown, so beyond ASCII only the file's own bytes can be written.
  for (auto at = new_text.begin(); at != new_text.end();) {
    const auto begin = std::find_if_not(at, new_text.end(), is_ascii_byte);
    at = std::find_if(begin, new_text.end(), is_ascii_byte);
    if (text().find(std::string_view(begin, at)) == std::string_view::npos) return std::nullopt;
  }
  return std::string(new_text);
}

}  // namespace mergelint
