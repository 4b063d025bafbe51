#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/session.hpp"
#include "project/table_file.hpp"
#include "project/workspace.hpp"

namespace mergelint::cli {

/// The files of `--table NAME=FILE`. Each is loaded once: when a script has created its table, or before the scripts
/// if none of them does. Every step throws InputError, and reports what it loaded on standard error.
class TableFiles {
 public:
  TableFiles(std::span<const std::string> options, Dialect dialect);

  void load_before(std::span<const project::Document* const> documents, engine::Session& session);
  void load_after(const engine::Executed& executed, engine::Session& session);

 private:
  void load(const project::TableFile& table, const ast::QualifiedName& name, engine::Session& session) const;

  std::vector<project::TableFile> pending_;
  Dialect dialect_;
};

}  // namespace mergelint::cli
