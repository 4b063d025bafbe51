#include "engine/session/unparsed.hpp"

#include "dialect/execution.hpp"

namespace mergelint::engine {

void note_side_effects(World& world, Span statement) {
  const auto schema = syntax::created_schema(statement, world.dialect);
  if (schema && !schema->is_database && execution(world.dialect).enters_created_schema) {
    world.objects.entered_schema = schema->name.last().key;
  }
  for (const syntax::Attachment& written : syntax::attachments_in(statement, world.dialect)) {
    const World::Attachment attachment{written.table.empty() ? "" : world.objects.id_for(written.table), written.kind,
                                       written.name.last().key};
    if (!written.dropped) {
      world.attachments.push_back(attachment);
      continue;
    }
    std::erase_if(world.attachments, [&](const World::Attachment& other) {
      return other.kind == attachment.kind && other.key == attachment.key &&
             (attachment.table_id.empty() || other.table_id == attachment.table_id);
    });
  }
}

}  // namespace mergelint::engine
