#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "generate/events.hpp"
#include "generate/load.hpp"
#include "generate/tables.hpp"

namespace mergelint::generate {

/// Finds where in the source, or in its payload, a column's value is. Notes go to the load.
class Origins {
 public:
  Origins(const Request& request, const NamedTable& source, Load& load);

  const Events& events() const { return events_; }
  /// A column for each attribute of the sample events, which it then comes from.
  std::vector<catalog::Column> columns_of_events();
  /// Keeps the attributes that these columns name in full from passing for others.
  void reserve(const std::vector<catalog::Column>& columns);
  /// From `--map`.
  void map(const catalog::Column& column, std::string origin) { mapped_[column.key] = std::move(origin); }

  /// Whether the user, the source's DDL or the events show where it is.
  bool is_shown(const catalog::Column& column) const;
  /// Nullopt if the source's DDL or the events show that it is not there.
  std::optional<Field> find(const catalog::Column& column);
  /// A source's column or an attribute that the target need not store. `assumed` is the type of an attribute that no
  /// event shows. Throws Refusal.
  Field require(std::string_view typed, std::string_view flag, const Type& assumed = {});
  /// A column that the source has, whatever its DDL says.
  Field system_column(std::string_view name, TypeKind kind);

  /// Sets the array to flatten, checks the events' values, and notes what is not read. Throws Refusal.
  void finish();

 private:
  std::optional<size_t> source_column(const catalog::Column& column) const;
  std::vector<Attribute> best_attributes(const catalog::Column& column) const;
  std::vector<Attribute> guessed_attributes(const catalog::Column& column);
  Field from_column(const catalog::Column& found, const catalog::Column& wanted);
  std::optional<Field> from_attributes(std::vector<Attribute> attributes, const catalog::Column& wanted);
  Field named(Field field, const catalog::Column& like);
  void choose_row();
  void check_values(const Field& field, const catalog::Column& column, std::vector<std::string>& faults) const;
  void note_unread();

  const NamedTable& source_;
  Load& load_;
  Events events_;
  /// An element of the array that `--flatten` names.
  std::optional<Attribute> flattened_;
  std::map<std::string, std::string> mapped_;
  std::vector<Attribute> reserved_;
  /// Each field, with the column that it is for.
  std::vector<std::pair<Field, catalog::Column>> given_;
  bool guessed_ = false;
};

}  // namespace mergelint::generate
