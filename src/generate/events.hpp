#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "generate/attribute.hpp"
#include "generate/request.hpp"
#include "value/value.hpp"

namespace mergelint::generate {

/// How well an attribute's name fits a column's, best first.
enum class Fit {
  Exact,
  Whole,   ///< All its keys spell the name, if case and punctuation are ignored: customer.id for customer_id.
  Ending,  ///< Its last keys do.
  None,
};

/// What sample events show of a payload.
class Events {
 public:
  /// An attribute that some event has. Objects and arrays are listed too, before their parts.
  struct Seen {
    Attribute attribute;
    bool has_parts = false;
    bool is_container = false;
    /// Its values but for the JSON null, and the event of each.
    std::vector<std::pair<Value, size_t>> values;
  };

  /// A record that is a whole row of the source, with the event under `payload_column`, is taken for that event. Throws
  /// InputError for a file that holds no JSON events.
  Events(const std::vector<std::shared_ptr<const SourceFile>>& files, std::string_view payload_column);

  bool empty() const { return events_.empty(); }
  const std::vector<Seen>& seen() const { return seen_; }

  /// The attributes whose names fit a column's at all, in the order in which they were seen.
  std::vector<std::pair<Attribute, Fit>> fitting(std::string_view column_name) const;
  /// What the events hold there, also for a path with positions. Nullopt if none has it.
  std::optional<Seen> find(const Attribute& attribute) const;
  /// "path:line" of the first event in which the attribute is missing or null; empty if there is none.
  std::string first_without(const Attribute& attribute) const;
  const std::string& place_of(size_t event) const { return events_[event].place; }

 private:
  struct Event {
    Value document;
    std::string place;
  };
  /// Records a part of the last event, and all that it holds. `index` leads from an attribute's text to its Seen.
  void survey(const Value& value, const Attribute& attribute, std::map<std::string, size_t>& index);

  std::vector<Event> events_;
  std::vector<Seen> seen_;
  /// Parallel to `seen_`: what a name must end in, without case and punctuation, to fit.
  std::vector<std::string> endings_;
};

Fit fit_of(const Attribute& attribute, std::string_view column_name);
/// The name of a column for it: customer_id for customer.id or customerId.
std::string column_name_for(const Attribute& attribute);
/// The roomy type that holds all its values.
Type type_for(const Events::Seen& seen, Dialect dialect);

}  // namespace mergelint::generate
