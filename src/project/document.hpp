#pragma once

#include <memory>
#include <string>
#include <vector>

#include "project/config.hpp"
#include "project/dialect_choice.hpp"
#include "project/memo.hpp"
#include "project/word_filter.hpp"
#include "script/library.hpp"

namespace mergelint::project {

class Project;
class Workspace;

/// One file of a workspace. Nothing is read until it is asked for, and any call may then throw InputError. Safe to
/// share between threads.
class Document {
 public:
  /// `content` stands in for the file on disk, unless it is null.
  Document(const Workspace& workspace, std::string location, std::shared_ptr<const SourceFile> content);

  /// Absolute.
  const std::string& location() const { return location_; }
  /// Relative to the working folder.
  const std::string& path() const { return path_; }

  const SourceFile& file() const;
  const DialectChoice& dialect() const;
  const script::Script& script() const;
  /// The project around it.
  const script::Library& library() const;
  /// The files of that project.
  const std::vector<const Document*>& neighbours() const;
  const Config& config() const;
  /// Its statements are derived from the file, not written in it.
  bool is_derived() const;

  /// Reads the file and keeps only a summary of its text, which answers the calls below.
  void summarise() const { summary(); }
  bool is_summarised() const { return summary_.is_made(); }
  bool may_hold_merge() const;
  bool may_hold(const WordFilter::Query& name) const;

 private:
  struct Summary {
    WordFilter words;
    bool says_merge = false;
  };

  std::shared_ptr<const SourceFile> load() const;
  const Summary& summary() const;
  const Project& project() const;

  const Workspace& workspace_;
  std::string location_;
  std::string path_;
  std::shared_ptr<const SourceFile> content_;
  Lazy<Summary> summary_;
  Lazy<std::shared_ptr<const SourceFile>> file_;
  Lazy<DialectChoice> dialect_;
  Lazy<std::unique_ptr<const script::Script>> script_;
};

}  // namespace mergelint::project
