#include "engine/session/unparsed.hpp"

#include "dialect/execution.hpp"

namespace mergelint::engine {

void note_side_effects(SessionState& state, Span statement) {
  const auto schema = syntax::created_schema(statement, state.dialect);
  if (schema && !schema->is_database && execution(state.dialect).enters_created_schema) {
    state.objects.entered_schema = schema->name.last().key;
  }
  for (const syntax::Attachment& written : syntax::attachments_in(statement, state.dialect)) {
    const SessionState::Attachment attachment{written.table.empty() ? "" : state.objects.id_for(written.table),
                                              written.kind, written.name.last().key};
    if (!written.dropped) {
      state.attachments.push_back(attachment);
      continue;
    }
    std::erase_if(state.attachments, [&](const SessionState::Attachment& other) {
      return other.kind == attachment.kind && other.key == attachment.key &&
             (attachment.table_id.empty() || other.table_id == attachment.table_id);
    });
  }
}

}  // namespace mergelint::engine
