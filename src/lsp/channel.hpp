#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mergelint::lsp {

/// The protocol's frames on two file descriptors: headers, an empty line, and as many bytes as `Content-Length` says.
class Channel {
 public:
  Channel(int input, int output) : input_(input), output_(output) {}

  /// The next message; nullopt at the end of the input. A frame without a usable length gives an empty one.
  std::optional<std::string> receive();
  /// Whether receive() has something to read at once.
  bool has_input() const;
  void send(std::string_view message) const;

 private:
  bool read_more();

  int input_;
  int output_;
  std::string buffer_;
};

}  // namespace mergelint::lsp
