#include <unistd.h>

#include "cli/console.hpp"
#include "cli/shared_flags.hpp"
#include "report/generation.hpp"
#include "text/error.hpp"

namespace mergelint::cli {
namespace {

class Generate final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        "Write a correct MERGE from the tables' definitions",
        {"mergelint generate --target orders --source order_updates --key order_id --latest-by updated_at",
         "mergelint generate --target orders --source raw_orders --variant payload --sample events.jsonl",
         "mergelint generate --target orders --source order_stream --task load_orders --schedule '5 minutes'"});
    flags.option("--target", "TABLE", request_.target, "The table to merge into; required");
    flags.option("--source", "TABLE", request_.source, "The table, view or stream to read; required");
    flags.list("--key", "COLUMNS", request_.key, "The columns that identify a row (default: the primary key)");
    flags.list("--latest-by", "COLUMNS", request_.latest_by,
               "Keep each key's newest row, and never go back to an older one");
    flags.flag("--skip-null-keys", request_.skip_null_keys, "Leave out rows with a NULL in the key");
    flags.flag("--changed-only", request_.changed_only, "Update a row only if a value differs");
    flags.list("--prune-by", "COLUMNS", request_.prune_by, "Also compare these, which are never NULL and never change");
    declare_columns(flags);
    declare_payload(flags);
    declare_changes(flags);
    flags.option("--task", "NAME", request_.task, "Put the MERGE in a task");
    flags.option("--schedule", "WHEN", request_.schedule, "The task's interval, such as '5 minutes', or a cron line");
    flags.option("--warehouse", "NAME", request_.warehouse, "The task's warehouse (default: serverless)");
    shared_.declare(flags);
  }

  Exit run() override {
    for (const std::string& path : samples_) request_.samples.push_back(read_sample(path));
    const driver::Generation generation = driver::generate_merge(request_, shared_.options);
    if (shared_.format == "json") {
      if (!is_utf8(generation.sql))
        throw InputError("JSON cannot hold a name that is not UTF-8; save the tables' DDL as UTF-8");
      print(report::render_generation_json(generation));
    } else {
      print(generation.sql);
      print_stderr(report::render_generation_remarks(generation, stderr_palette()));
    }
    return generation.errors.empty() ? Exit::Clean : Exit::Found;
  }

 private:
  static std::shared_ptr<const SourceFile> read_sample(const std::string& path) {
    return path == "-" ? SourceFile::from_bytes("<stdin>", read_bytes(STDIN_FILENO, "standard input"))
                       : SourceFile::read(path);
  }

  void declare_columns(Flags& flags) {
    flags.list("--columns", "COLUMNS", request_.columns, "Copy only these; the columns of a target without DDL");
    flags.list("--exclude", "COLUMNS", request_.exclude, "Write none of these");
    flags.list("--insert-only", "COLUMNS", request_.insert_only, "Write these in a new row only");
    flags.repeated("--map", "COLUMN=ORIGIN", request_.map, "Read a column from another of the source, or from a path");
    flags.option("--inserted-at", "COLUMN", request_.inserted_at, "Gets the time at which a row is inserted");
    flags.option("--updated-at", "COLUMN", request_.updated_at, "Gets the time at which a row is inserted or updated");
  }

  void declare_payload(Flags& flags) {
    flags.option("--variant", "COLUMN", request_.variant,
                 "Read the columns out of the JSON in this column of the source");
    flags.repeated("--sample", "FILE", samples_, "JSON events that show the paths; may be repeated");
    flags.option("--flatten", "PATH", request_.flatten, "Make a row of each element of this array");
    flags.list("--event-key", "COLUMNS", request_.event_key,
               "What an event's revisions share (default: the key's parts outside the array)");
    flags.flag("--delete-missing", request_.delete_missing,
               "Delete the stored elements that an event's newest revision lacks");
  }

  void declare_changes(Flags& flags) {
    flags.flag("--stream", request_.stream, "The source is a stream or a change feed, though no DDL says so");
    flags.flag("--no-deletes", request_.no_deletes, "Pass over the stream's deletes");
    flags.option("--deleted-when", "COLUMN[=VALUES]", request_.deleted_when, "Source rows like this are deletes: op=D");
    flags.flag("--scd2", request_.history, "Keep history: close the live version, and insert the next");
    flags.option("--valid-from", "COLUMN", request_.valid_from, "The start of a version (default: by its name)");
    flags.option("--valid-to", "COLUMN", request_.valid_to, "The end of a version (default: by its name)");
    flags.option("--current", "COLUMN", request_.current, "The flag of the live version (default: by its name)");
    flags.option("--open-end", "DATE", request_.open_end, "The end of a live version, if it is not NULL");
  }

  SharedFlags shared_;
  generate::Request request_;
  std::vector<std::string> samples_;
};

}  // namespace

std::unique_ptr<Command> generate_command() { return std::make_unique<Generate>(); }

}  // namespace mergelint::cli
