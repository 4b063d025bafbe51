#pragma once

#include <string>
#include <string_view>

namespace mergelint::test {

/// A temporary folder, removed with all that it holds. Names are relative to it.
class Folder {
 public:
  Folder();
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const std::string& path() const { return path_; }
  std::string path(std::string_view name) const;
  /// Makes the folders on the way, and returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;
  std::string read(std::string_view name) const;

 private:
  std::string path_;
};

/// Throws if the file cannot be read.
std::string read_file(const std::string& path);

inline bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

}  // namespace mergelint::test
