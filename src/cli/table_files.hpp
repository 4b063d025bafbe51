#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/session.hpp"
#include "project/workspace.hpp"
#include "text/source_file.hpp"

namespace mergelint::cli {

/// The files of `--table NAME=FILE`. Each is loaded once: when a script has created its table, or before the scripts
/// if none of them does. Every step throws InputError, and reports what it loaded on standard error.
class TableFiles {
 public:
  TableFiles(std::span<const std::string> options, Dialect dialect);

  void load_before(std::span<const project::Document* const> documents, engine::Session& session);
  void load_after(const engine::Executed& executed, engine::Session& session);

 private:
  struct Pending {
    ast::QualifiedName name;
    std::shared_ptr<const SourceFile> file;
  };
  void load(const Pending& table, const ast::QualifiedName& name, engine::Session& session) const;

  std::vector<Pending> pending_;
  Dialect dialect_;
};

}  // namespace mergelint::cli
