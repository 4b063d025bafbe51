#pragma once

#include <string>
#include <vector>

#include "text/descriptor.hpp"

namespace mergelint {

/// A new file that is to take another's place. Where the system allows, it has no name until then, so a process that
/// is killed leaves nothing behind.
class UnfinishedFile {
 public:
  /// `destination` is an absolute path without links. On a failure this tests false, and errno has the cause.
  explicit UnfinishedFile(std::string destination);
  UnfinishedFile(const UnfinishedFile&) = delete;
  UnfinishedFile& operator=(const UnfinishedFile&) = delete;
  ~UnfinishedFile();

  explicit operator bool() const { return static_cast<bool>(descriptor_); }
  int number() const { return descriptor_.number(); }

  /// Replaces the destination in one step. On a failure, errno has the cause.
  bool move_into_place();

 private:
  int create();
  bool take_a_name();

  std::string destination_;
  /// Empty while it has none.
  std::string path_;
  Descriptor descriptor_;
};

/// Deletes the unfinished files that killed processes left beside these paths. Those of running ones stay.
void remove_unfinished_files(const std::vector<std::string>& neighbours);

}  // namespace mergelint
