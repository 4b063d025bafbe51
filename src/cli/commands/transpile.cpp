#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/core.h>
#include "cli/console.hpp"
#include "cli/shared_flags.hpp"
#include "project/index/walk.hpp"
#include "project/paths.hpp"
#include "project/workspace.hpp"
#include "report/translation.hpp"
#include "syntax/outline/notebook.hpp"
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
    flags.list("--accept", "NAMES", accepted_, "Write a translation that has these named differences; all for any");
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
    for (const std::string& name : accepted_) project::accept_difference(options_.accepted, name);
    const std::optional<int> line = paths_.size() == 1 ? take_line(paths_.front()) : std::nullopt;
    const project::Workspace workspace(shared_.options, paths_);
    const std::vector<const project::Document*> documents = choose(workspace);
    if (!output_.empty() && documents.size() > 1) throw InputError("several files need --output-dir, not --output");
    for (const project::Document* document : documents) originals_.insert(project::real_path(document->location()));
    base_ = shared_folder(workspace);

    std::vector<driver::TranslatedFile> files;
    std::vector<std::string> failures;
    is_migration_ = !is_one_file();
    for (const project::Document* document : documents) {
      try {
        driver::TranslatedFile file = driver::translate_file(*document, options_, line);
        deliver(file);
        files.push_back(std::move(file));
      } catch (const InputError& error) {
        set_aside(destination(*document));
        if (documents.size() == 1) throw;
        if (shared_.format == "json") print_error(error.what());
        failures.emplace_back(error.what());
      }
    }
    if (shared_.format == "json") {
      print(report::render_translations_json(files));
    } else if (is_migration_) {
      print_stderr(report::render_migration(files, failures, stderr_palette()));
    }
    if (!failures.empty()) return Exit::Failed;
    return std::ranges::all_of(files, [](const driver::TranslatedFile& file) { return file.translation.is_accepted(); })
               ? Exit::Clean
               : Exit::Found;
  }

 private:
  bool is_one_file() const {
    std::error_code ignored;
    return paths_.size() == 1 && !fs::is_directory(paths_.front(), ignored);
  }

  std::vector<const project::Document*> choose(const project::Workspace& workspace) const {
    if (is_one_file()) return {&workspace.open(paths_.front())};
    if (output_folder_.empty() && shared_.format != "json") throw InputError("several files need --output-dir");
    project::Workspace::Selection selection = workspace.select();
    if (!selection.failures.empty()) throw InputError(selection.failures.front());
    // Only a file that is SQL throughout can be written in another dialect.
    std::erase_if(selection.documents, [](const project::Document* each) {
      return syntax::is_host_file(each->location()) || project::is_yaml_file(each->location());
    });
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
    return (output_folder_ / fs::path(document.location()).lexically_relative(base_)).string();
  }

  /// An earlier run's output must not pass for this one's. It is renamed, since a person may have worked on it.
  void set_aside(const std::string& path) const {
    std::error_code error;
    if (path.empty() || !fs::is_regular_file(path, error) || originals_.contains(project::real_path(path))) return;
    fs::rename(path, path + ".stale", error);
    if (error) throw InputError(fmt::format("{}: out of date, and could not be renamed: {}", path, error.message()));
    print_stderr(fmt::format("{0}: out of date, so it is now {0}.stale\n", report::printable(path)));
  }

  void deliver(const driver::TranslatedFile& file) const {
    const std::string path = destination(*file.document);
    if (!path.empty() && originals_.contains(project::real_path(path)))
      throw InputError(path + ": left unchanged: it is one of the originals");
    if (!file.translation.is_accepted()) {
      set_aside(path);
    } else if (!path.empty()) {
      std::error_code ignored;
      if (!output_folder_.empty()) fs::create_directories(fs::path(path).parent_path(), ignored);
      write_output_file(path, file.translation.sql, "", "SQL");
    } else if (shared_.format != "json") {
      print(file.translation.sql);
    }
    if (shared_.format != "json" && !is_migration_) print_stderr(report::render_translation(file, stderr_palette()));
  }

  SharedFlags shared_;
  std::vector<std::string> paths_;
  std::optional<Dialect> to_;
  std::string output_;
  std::string output_folder_;
  bool lists_constructs_ = false;
  std::vector<std::string> accepted_;
  /// The files are reported together, by cause.
  bool is_migration_ = false;
  transpile::Options options_;

  /// The input files, with their links resolved.
  std::set<std::string> originals_;
  /// Under the output folder, a file keeps its path below this one.
  fs::path base_;
};

}  // namespace

std::unique_ptr<Command> transpile_command() { return std::make_unique<Transpile>(); }

}  // namespace mergelint::cli
