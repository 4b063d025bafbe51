#pragma once

#include <fmt/core.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "text/source_file.hpp"

namespace mergelint::generate {

/// What the user asks for. Names are as they were typed; an empty one is not given.
struct Request {
  std::string target;
  std::string source;
  /// Empty for the target's primary key.
  std::vector<std::string> key;
  std::vector<std::string> latest_by;
  /// Rows with a NULL in the key are left out, not matched with one another.
  bool skip_null_keys = false;

  /// Empty for all that can be filled.
  std::vector<std::string> columns;
  std::vector<std::string> exclude;
  std::vector<std::string> insert_only;
  /// Each is COLUMN=ORIGIN.
  std::vector<std::string> map;
  std::string inserted_at;
  std::string updated_at;

  std::string variant;
  std::vector<std::shared_ptr<const SourceFile>> samples;
  std::string flatten;
  /// What all revisions of an event share. Empty for the parts of the key that are not in the flattened array.
  std::vector<std::string> event_key;
  bool delete_missing = false;

  bool stream = false;
  bool no_deletes = false;
  /// COLUMN, or COLUMN=VALUE,VALUE.
  std::string deleted_when;

  bool history = false;
  std::string valid_from;
  std::string valid_to;
  std::string current;
  std::string open_end;

  bool changed_only = false;
  std::vector<std::string> prune_by;

  std::string task;
  std::string schedule;
  std::string warehouse;
};

/// No correct MERGE follows from the request and the tables. Each line of the message is a cause with its way out.
class Refusal : public std::runtime_error {
 public:
  template <class... Parts>
  explicit Refusal(fmt::format_string<Parts...> message, Parts&&... parts)
      : std::runtime_error(fmt::format(message, std::forward<Parts>(parts)...)) {}
};

}  // namespace mergelint::generate
