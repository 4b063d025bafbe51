#pragma once

#include <list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/measurements.hpp"
#include "project/exports/table_export.hpp"
#include "script/library.hpp"
#include "text/memo.hpp"

namespace mergelint::project {

/// What a warehouse's catalog says of its tables, from CSV and JSON files. Once they are added, it is safe to share
/// between threads.
class Exports {
 public:
  explicit Exports(Dialect dialect) : dialect_(dialect) {}

  /// Whether the path ends as an export's does.
  static bool has_export_name(std::string_view path);

  /// The file must outlive this. Throws InputError, with the place, if it cannot be read or describes no table.
  void add(const SourceFile& file);
  /// The same, but a file that describes no table is passed over, and gives false.
  bool add_if_export(const SourceFile& file);
  /// The tables that it describes. Nullopt if a report, DDL or a probe may be of others too.
  std::optional<std::vector<catalog::Path>> paths() const;
  bool empty() const { return tables_.empty() && reports_.empty() && definitions_.empty(); }

  /// The tables with this last name. `library` has the DDL that tells which table an unnamed clustering report is of.
  std::vector<script::Library::Exported> tables(std::string_view word, const script::Library& library) const;
  /// The DDL in cells, as GET_DDL gives it, that holds the word.
  std::vector<const script::Script*> scripts(std::string_view word) const;
  const catalog::Measurements& measurements() const { return measurements_; }

 private:
  /// A clustering report that names no table.
  struct Report {
    TableExport facts;
    std::vector<std::string> columns;
    /// For guessing the report's table: its file's name in lower case, without generic words.
    std::string hint;
  };
  struct Definition {
    std::string path;
    Span text;
    Lazy<std::unique_ptr<const script::Script>> script;
  };

  /// Returns false if the record describes nothing.
  bool add_record(Record record, const SourceFile& file);
  TableExport* table_of(const Record& record);
  std::vector<script::Library::Exported> assemble(const std::string& word, const script::Library& library) const;
  bool describes(const Report& report, const std::string& word, const script::Library& library) const;

  Dialect dialect_;
  CellStore cells_;
  /// By last name in lower case, then by path.
  std::map<std::string, std::map<catalog::Path, TableExport>, std::less<>> tables_;
  std::vector<Report> reports_;
  std::list<Definition> definitions_;
  catalog::Measurements measurements_;
  Memo<std::vector<script::Library::Exported>> assembled_;
};

}  // namespace mergelint::project
