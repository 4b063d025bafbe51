#include "driver/verify/session_zone.hpp"

#include "dialect/zone_names.hpp"
#include "engine/session/settings.hpp"

namespace mergelint::driver {

std::optional<TimeZone> session_zone(const BoundPair& pair) {
  std::optional<TimeZone> stated;
  for (const size_t side : {0U, 1U}) {
    const script::Script& script = pair.document(side).script();
    bool has_written = false;
    for (size_t index = 0; index < script.statements().size(); ++index) {
      const syntax::FoundStatement& found = script.statements()[index];
      has_written = has_written || found.kind <= syntax::StatementKind::Truncate;
      const auto* set = found.kind == syntax::StatementKind::Set ? script.try_parse_as<ast::Set>(index) : nullptr;
      if (set == nullptr) continue;
      for (const ast::Set::Item& item : set->items) {
        if (!is_time_zone_parameter(item.name) || (!set->session_parameter && !item.name.starts_with('@'))) continue;
        const auto zone = engine::time_zone_of_setting(item.value ? item.value->span.text() : "", script.dialect());
        if (!zone || has_written || (stated && stated != zone)) {
          throw SqlError(ErrorCode::Unsupported, "the statements do not all run in one time zone", found.span);
        }
        stated = zone;
      }
    }
  }
  return stated;
}

}  // namespace mergelint::driver
