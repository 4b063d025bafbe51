#include "lsp/channel.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>

#include "text/ascii.hpp"
#include "text/descriptor.hpp"
#include "text/source_file.hpp"

namespace mergelint::lsp {
bool Channel::read_more() {
  std::array<char, 65536> block{};
  ssize_t count = 0;
  do {
    count = ::read(input_, block.data(), block.size());
  } while (count < 0 && errno == EINTR);
  if (count > 0) buffer_.append(block.data(), static_cast<size_t>(count));
  return count > 0;
}

std::optional<std::string> Channel::receive() {
  constexpr std::string_view header_end = "\r\n\r\n";
  constexpr std::string_view field = "content-length:";
  size_t end = 0;
  while ((end = buffer_.find(header_end)) == std::string::npos) {
    if (!read_more()) return std::nullopt;
  }
  size_t length = 0;
  const std::string_view headers = std::string_view(buffer_).substr(0, end);
  if (const size_t at = to_lower(headers).find(field); at != std::string_view::npos) {
    const std::string_view digits = trim(headers.substr(at + field.size()));
    std::from_chars(digits.data(), digits.data() + digits.size(), length);
  }
  if (length > max_file_size) length = 0;
  end += header_end.size();
  while (buffer_.size() < end + length) {
    if (!read_more()) return std::nullopt;
  }
  std::string message = buffer_.substr(end, length);
  buffer_.erase(0, end + length);
  return message;
}

bool Channel::has_input() const {
  int waiting = 0;
  return !buffer_.empty() || (::ioctl(input_, FIONREAD, &waiting) == 0 && waiting > 0);
}

void Channel::send(std::string_view message) const {
  write_all(output_, fmt::format("Content-Length: {}\r\n\r\n{}", message.size(), message));
}

}  // namespace mergelint::lsp
