#include <algorithm>
#include <filesystem>
#include <set>

#include "cli/console.hpp"
#include "cli/shared_flags.hpp"
#include "project/paths.hpp"
#include "project/workspace.hpp"
#include "report/translation.hpp"
#include "text/atomic_write.hpp"
#include "text/source_file.hpp"

namespace mergelint::cli {
namespace {

namespace fs = std::filesystem;

class Transpile final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe("Write a script in another dialect with its meaning kept, or refuse",
                   {"mergelint transpile load.sql --from snowflake --to postgres",
                    "mergelint transpile procedures.sql:40 --to trino --schema ddl/",
                    "mergelint transpile loads/ --to duckdb --output-dir build/duckdb"});
    flags.arguments("PATH", paths_, Flags::Need::Optional,
                    "A file, or FILE:LINE for one statement; with --output-dir, files and folders");
    declare_dialect(flags, "--from", shared_.options.dialect, "The same as --dialect");
    declare_dialect(flags, "--to", to_, "The dialect to write");
    shared_.declare(flags);
    flags.option("-o,--output", "FILE", output_, "Write to this file, not to standard output");
    flags.option("--output-dir", "PATH", output_folder_, "Write each file under this folder");
    flags.flag("--allow-unknown-functions", options_.allow_unknown_functions,
               "Write unknown functions as they are, and list them");
    flags.flag("--plain-comparisons", options_.plain_comparisons,
               "Add no LOWER or RTRIM where the original's engine ignores case or trailing blanks");
    flags.count("--cases", options_.cases, "Cases to try for each statement (default 2000)");
    flags.flag("--constructs", lists_constructs_, "Print what each engine takes, as Markdown, and stop");
  }

  Exit run() override {
    if (lists_constructs_) {
      print(report::render_constructs());
      return Exit::Clean;
    }
    if (paths_.empty()) throw InputError("transpile needs a file; - is standard input");
    if (!to_) throw InputError("transpile needs --to DIALECT");
    if (!output_.empty() && !output_folder_.empty()) throw InputError("--output and --output-dir do not go together");
    options_.to = *to_;
    const std::optional<int> line = paths_.size() == 1 ? take_line(paths_.front()) : std::nullopt;
    const project::Workspace workspace(shared_.options, paths_);
    const std::vector<const project::Document*> documents = choose(workspace);
    if (!output_.empty() && documents.size() > 1) throw InputError("several files need --output-dir, not --output");
    for (const project::Document* document : documents) originals_.insert(project::real_path(document->location()));
    base_ = shared_folder(workspace);

    std::vector<driver::TranslatedFile> files;
    bool has_failed = false;
    for (const project::Document* document : documents) {
      try {
        files.push_back(driver::translate_file(*document, options_, line));
        deliver(files.back());
      } catch (const InputError& error) {
        if (documents.size() == 1) throw;
        print_error(error.what());
        has_failed = true;
      }
    }
    if (shared_.format == "json") print(report::render_translations_json(files));
    if (has_failed) return Exit::Failed;
    return std::ranges::any_of(files, [](const driver::TranslatedFile& file) { return file.translation.refused(); })
               ? Exit::Found
               : Exit::Clean;
  }

 private:
  std::vector<const project::Document*> choose(const project::Workspace& workspace) const {
    std::error_code ignored;
    if (paths_.size() == 1 && !fs::is_directory(paths_.front(), ignored)) return {&workspace.open(paths_.front())};
    if (output_folder_.empty() && shared_.format != "json") throw InputError("several files need --output-dir");
    project::Workspace::Selection selection = workspace.select();
    if (!selection.failures.empty()) throw InputError(selection.failures.front());
    // Skip the output folder, which may lie among the inputs and hold an earlier run's translations.
    const std::string own = output_folder_.empty() ? "" : workspace.locate(output_folder_) + "/";
    const bool is_given = std::ranges::any_of(
        paths_, [&](const std::string& path) { return (workspace.locate(path) + "/").starts_with(own); });
    if (!is_given)
      std::erase_if(selection.documents,
                    [&](const project::Document* each) { return each->location().starts_with(own); });
    return selection.documents;
  }

  static fs::path shared_folder(const project::Workspace& workspace) {
    fs::path base = workspace.given().front();
    if (project::kind_of(base) != project::PathKind::Folder) base = base.parent_path();
    for (const std::string& location : workspace.given()) {
      while (base.has_relative_path() && !(location + "/").starts_with(base.string() + "/")) base = base.parent_path();
    }
    return base;
  }

  /// Empty for standard output.
  std::string destination(const project::Document& document) const {
    if (output_folder_.empty()) return output_;
    const fs::path path = output_folder_ / fs::path(document.location()).lexically_relative(base_);
    std::error_code ignored;
    fs::create_directories(path.parent_path(), ignored);
    return path.string();
  }

  void deliver(const driver::TranslatedFile& file) const {
    if (!file.translation.refused()) {
      const std::string path = destination(*file.document);
      if (!path.empty() && originals_.contains(project::real_path(path)))
        throw InputError(path + ": left unchanged: it is one of the originals");
      if (!path.empty()) write_output_file(path, file.translation.sql, "", "SQL");
      if (path.empty() && shared_.format != "json") print(file.translation.sql);
    }
    if (shared_.format != "json") print_stderr(report::render_translation(file, stderr_palette()));
  }

  SharedFlags shared_;
  std::vector<std::string> paths_;
  std::optional<Dialect> to_;
  std::string output_;
  std::string output_folder_;
  bool lists_constructs_ = false;
  transpile::Options options_;

  /// The input files, with their links resolved.
  std::set<std::string> originals_;
  /// Under the output folder, a file keeps its path below this one.
  fs::path base_;
};

}  // namespace

std::unique_ptr<Command> transpile_command() { return std::make_unique<Transpile>(); }

}  // namespace mergelint::cli
