#include "project/dbt/snapshots.hpp"

#include <fmt/format.h>

#include "project/dbt/columns.hpp"
#include "project/dbt/derivation.hpp"
#include "project/dbt/merge_tree.hpp"
#include "project/dbt/table_names.hpp"
#include "project/index/walk.hpp"
#include "syntax/outline/expanded.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"

namespace mergelint::project::dbt {
namespace {

class Snapshots {
 public:
  Snapshots(Inputs& inputs, syntax::jinja::Answers& answers, const std::string& location)
      : inputs_(inputs),
        answers_(answers),
        location_(location),
        outline_{.dialect = inputs.dialect(), .scopes = {syntax::Scope()}} {}

  syntax::Outline derive(Span text) {
    if (is_yaml_file(location_)) {
      read_entries();
    } else {
      read_blocks(text);
    }
    outline_.answers = answers_.described();
    return std::move(outline_);
  }

 private:
  void read_blocks(Span text) {
    try {
      const syntax::jinja::Template nodes = syntax::jinja::parse_template(text);
      syntax::add_comments(outline_, nodes);
      for (const syntax::jinja::Node& node : nodes) {
        if (node.word != "snapshot") continue;
        const Span body{text.fragment, node.span.end, nodes[node.next].span.begin};
        add(std::string(trim(node.code.text())), body, node.span.through(body));
      }
    } catch (const SqlError& error) {
      const Context context = context_of(std::string(model_name(location_)));
      Derivation(outline_, context, text).add_unread_load(LoadForm::Snapshot, error.what());
    }
  }

  void read_entries() {
    for (const Described& each : described_in(*inputs_.files().set().file(location_))) {
      const Value* relation = each.kind == Described::Kind::Other ? each.entry->find("relation") : nullptr;
      if (relation == nullptr) continue;
      const auto query = generated_text(fmt::format("SELECT * FROM {{{{ {} }}}}", relation->text), relation->origin);
      add(each.name(), outline_.fragments.emplace_back(query)->whole(), under(*each.entry, {"name"}).origin);
    }
  }

  Context context_of(const std::string& name) {
    inputs_.ask({Question::Kind::Snapshot, name});
    return {inputs_, answers_, sql_name(name, outline_.dialect), inputs_.files().snapshot_settings(location_, name),
            false};
  }

  /// `place` is all that defines the snapshot in its file.
  void add(const std::string& name, Span body, Span place) {
    Context context = context_of(name);
    Derivation derivation(outline_, context, place);
    try {
      const Settings outer = context.settings();
      const syntax::jinja::Template nodes = syntax::jinja::parse_template(body);
      const Query query = derivation.read_query(context.run(nodes, body).main);
      if (context.is_disabled()) {
        if (std::string reason = context.why_for_another_adapter(nodes, body, outer); !reason.empty())
          derivation.add_load_for_other_engine(LoadForm::Snapshot, std::move(reason));
        return;
      }
      MergeTree tree(inputs_, context, derivation.anchor(), LoadForm::Snapshot);
      if (std::string reason = tree.obstacle(); !reason.empty())
        return derivation.add_unread_load(LoadForm::Snapshot, std::move(reason));
      FragmentBuilder sql =
          derivation.printed({tree.build(query.span, spelled_columns(query.span, outline_.dialect), {})});
      const auto guess = context.config_is_guessed() ? syntax::jinja::Guess::Text : query.guess;
      derivation.add_load(LoadForm::Snapshot, sql, guess).inserts_matched = true;
      for (const auto& [setting, value] : context.settings())
        outline_.settings.emplace_back(setting, value.described());
    } catch (const SqlError& error) {
      derivation.add_unread_load(LoadForm::Snapshot, error.what());
    }
  }

  Inputs& inputs_;
  syntax::jinja::Answers& answers_;
  const std::string& location_;
  syntax::Outline outline_;
};

}  // namespace

syntax::Outline derive_snapshots(Inputs& inputs, syntax::jinja::Answers& answers, const std::string& location,
                                 Span text) {
  return Snapshots(inputs, answers, location).derive(text);
}

}  // namespace mergelint::project::dbt
