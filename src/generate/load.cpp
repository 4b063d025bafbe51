#include "generate/load.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "dialect/pipelines.hpp"
#include "generate/changes.hpp"
#include "generate/history.hpp"
#include "generate/listing.hpp"
#include "generate/origins.hpp"
#include "syntax/ast/ast.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"

namespace mergelint::generate {
namespace {

using catalog::Table;

void check_usage(const Request& request) {
  const auto needs = [](bool given, std::string_view flag, bool is_met, std::string_view other) {
    if (given && !is_met) throw InputError(fmt::format("{} needs {}", flag, other));
  };
  needs(true, "generate", !request.target.empty() && !request.source.empty(), "--target TABLE and --source TABLE");
  for (const auto* list : {&request.key, &request.latest_by, &request.columns, &request.prune_by, &request.event_key}) {
    needs(true, "a list of columns", std::ranges::count(*list, "") == 0, "a name in each place");
  }
  needs(!request.samples.empty(), "--sample", !request.variant.empty(), "--variant COLUMN");
  needs(!request.flatten.empty(), "--flatten", !request.variant.empty(), "--variant COLUMN");
  needs(!request.event_key.empty(), "--event-key", !request.latest_by.empty(), "--latest-by");
  needs(request.delete_missing, "--delete-missing", !request.latest_by.empty(), "--latest-by");
  needs(!request.valid_from.empty(), "--valid-from", request.history, "--scd2");
  needs(!request.valid_to.empty(), "--valid-to", request.history, "--scd2");
  needs(!request.current.empty(), "--current", request.history, "--scd2");
  needs(!request.open_end.empty(), "--open-end", request.history, "--scd2");
  needs(!request.schedule.empty(), "--schedule", !request.task.empty(), "--task NAME");
  needs(!request.warehouse.empty(), "--warehouse", !request.task.empty(), "--task NAME");
  if (request.no_deletes && !request.deleted_when.empty())
    throw InputError("--no-deletes does not go with --deleted-when");
}

/// A time of loading or a number from a sequence, as against a constant.
bool has_computed_default(const catalog::Column& column) {
  const ast::Expr* value = uncast_default(column);
  return value != nullptr && value->as<ast::Literal>() == nullptr;
}

/// The field as the event itself gives it; nullopt if only its elements do.
std::optional<Field> of_event(Field field) {
  std::erase_if(field.attributes, [](const Attribute& attribute) { return !attribute.arrays.empty(); });
  return field.column.empty() && field.attributes.empty() ? std::nullopt : std::optional(std::move(field));
}

/// Gives each of the target's columns its role and its origin.
class Planner {
 public:
  Planner(const Request& request, const catalog::Catalog& catalog, Dialect dialect)
      : request_(request),
        target_(find_table(catalog, request.target, "--target", dialect)),
        source_(find_table(catalog, request.source, "--source", dialect)),
        load_{.dialect = dialect, .target = target_.sql, .source = source_.sql},
        origins_(request, source_, load_) {}

  Load plan() {
    take_columns();
    assign_roles();
    if (request_.history) assign_history_roles(request_, target_, load_);
    fill_columns();
    for (const std::string& name : request_.latest_by) load_.revision.push_back(field_named(name, "--latest-by", {}));
    const std::vector<Field> event_key =
        transformed(request_.event_key, [&](const std::string& name) { return field_named(name, "--event-key", {}); });
    find_changes();
    if (request_.history) date_versions(origins_, load_);
    choose_joins();
    origins_.finish();
    choose_ranking();
    check_grain();
    choose_events(event_key);
    if (request_.delete_missing) plan_deletion();
    if (load_.creates_target)
      std::ranges::stable_partition(load_.columns, [](const TargetColumn& each) { return each.role == Role::Key; });
    return std::move(load_);
  }

 private:
  void take_columns() {
    Table& table = target_.table;
    if (table.id == source_.table.id) throw Refusal("{} is both the target and the source", target_.sql);
    if (table.kind != Table::Kind::Table) throw Refusal("the target {} is not a table", target_.sql);
    if (!table.defined && request_.columns.empty() && origins_.events().empty()) {
      throw Refusal("no DDL of {} was found: give it with --schema, or list its columns with --columns", target_.sql);
    }
    load_.creates_target = !table.defined && request_.columns.empty();
    if (load_.creates_target) {
      table.columns = origins_.columns_of_events();
      std::erase_if(table.columns, [&](const catalog::Column& column) {
        return std::ranges::count(request_.exclude, column.name) > 0;
      });
    } else if (table.open) {
      add_unlisted_columns();
    }
    for (const NamedTable* each : {&target_, &source_}) {
      if (each->table.uncertain)
        load_.note("the DDL of {} is in doubt: its definitions differ, or are of a table in another schema", each->sql);
    }
    if (!source_.table.defined)
      load_.note("no DDL of {} was found, so it is taken to have the columns that are read", source_.sql);
    for (const catalog::Column& column : table.columns)
      load_.columns.push_back({column, column_sql(column, load_.dialect)});
    origins_.reserve(table.columns);
  }

  void add_unlisted_columns() {
    if (request_.columns.empty()) load_.note("{} may have more columns than its DDL shows", target_.sql);
    for (const auto* list : {&request_.key, &request_.columns, &request_.insert_only, &request_.prune_by}) {
      for (const std::string& name : *list) add_unlisted(name);
    }
    for (const auto* name :
         {&request_.inserted_at, &request_.updated_at, &request_.valid_from, &request_.valid_to, &request_.current}) {
      if (!name->empty()) add_unlisted(*name);
    }
  }

  void add_unlisted(const std::string& name) {
    if (!target_.find(name, load_.dialect)) target_.table.columns.push_back(typed_column(name, load_.dialect));
  }

  TargetColumn& column_named(std::string_view name, std::string_view flag) {
    return load_.columns[target_.require(name, flag, load_.dialect)];
  }

  void assign(std::string_view name, std::string_view flag, Role role) {
    if (name.empty()) return;
    TargetColumn& column = column_named(name, flag);
    if (column.role == role || (role == Role::Pruning && column.role == Role::Key)) return;
    if (column.role != Role::Copied) throw InputError(fmt::format("{} names {}, and so does another flag", flag, name));
    column.role = role;
  }

  void assign_key() {
    for (const std::string& name : request_.key) assign(name, "--key", Role::Key);
    if (!request_.key.empty()) return;
    const auto primary = std::ranges::find_if(target_.table.keys, &catalog::Key::primary);
    if (request_.history) throw InputError("--scd2 needs --key, the columns that all versions of a row share");
    if (primary == target_.table.keys.end())
      throw InputError(fmt::format("{} has no primary key: give --key", target_.sql));
    for (const std::string& key : primary->columns)
      load_.columns[target_.table.find_column(key).value()].role = Role::Key;
  }

  void assign_roles() {
    assign_key();
    for (const std::string& name : request_.prune_by) assign(name, "--prune-by", Role::Pruning);
    for (const std::string& name : request_.insert_only) assign(name, "--insert-only", Role::InsertOnly);
    assign(request_.inserted_at, "--inserted-at", Role::InsertedAt);
    assign(request_.updated_at, "--updated-at", Role::UpdatedAt);
    if (!load_.creates_target) {
      for (const std::string& name : request_.exclude) assign(name, "--exclude", Role::Untouched);
    }
    for (const std::string& name : request_.columns) listed_.push_back(column_named(name, "--columns").sql);
    for (const std::string& pair : request_.map) {
      const size_t sign = pair.find('=');
      if (sign == std::string::npos) throw InputError(fmt::format("--map takes COLUMN=ORIGIN, not '{}'", pair));
      const TargetColumn& column = column_named(std::string_view(pair).substr(0, sign), "--map");
      origins_.map(column.column, std::string(trim(std::string_view(pair).substr(sign + 1))));
      listed_.push_back(column.sql);
    }
    for (TargetColumn& column : load_.columns) {
      if (column.role == Role::Copied && column.column.immutable && lays_out(column.column))
        column.role = Role::Pruning;
    }
  }

  bool lays_out(const catalog::Column& column) const {
    const auto is_it = [&](const catalog::Layout::Part& part) {
      const auto* reference = part.expression != nullptr ? part.expression->as<ast::Reference>() : nullptr;
      return (reference != nullptr ? reference->parts.back().key : part.column) == column.key;
    };
    return std::ranges::any_of(target_.table.layouts,
                               [&](const catalog::Layout& layout) { return std::ranges::any_of(layout.parts, is_it); });
  }

  void fill_columns() {
    for (TargetColumn& each : load_.columns) {
      const catalog::Column& column = each.column;
      if (each.role > Role::InsertOnly) continue;
      const bool is_wanted = each.role != Role::Copied || std::ranges::count(listed_, each.sql) > 0;
      if (is_wanted && column.computed != nullptr) {
        faults_.push_back(fmt::format("{} is computed by the engine, so no MERGE can write it", each.sql));
        continue;
      }
      const bool fills_itself =
          column.identity || column.computed != nullptr || (has_computed_default(column) && !origins_.is_shown(column));
      if (is_wanted || (request_.columns.empty() && !fills_itself)) {
        each.field = origins_.find(column);
        if (!each.field) miss(each, is_wanted);
      }
      if (!each.field) each.role = Role::Untouched;
      if (each.role == Role::Copied && column.identity) each.role = Role::InsertOnly;
    }
    if (faults_.empty()) check_unwritten();
    if (!faults_.empty()) throw Refusal("{}", fmt::join(faults_, "\n"));
    if (!absent_.empty())
      load_.note("not in the source, so left alone, and at the default in a new row: {}", listing(absent_));
  }

  void miss(const TargetColumn& each, bool is_wanted) {
    const bool is_sampled = !origins_.events().empty();
    if (is_wanted || (is_sampled && each.column.default_value == nullptr)) {
      const std::string cause = is_sampled ? fmt::format("no sample event has an attribute for {}", each.sql)
                                           : fmt::format("{} has no column {}", source_.sql, each.sql);
      faults_.push_back(fmt::format("{}: say where it is with --map {}={}{}", cause, each.column.name,
                                    is_sampled ? "PATH" : "COLUMN", is_wanted ? "" : ", or --exclude it"));
    } else {
      absent_.push_back(each.sql);
    }
  }

  void check_unwritten() {
    for (const TargetColumn* each : load_.with(Role::Untouched)) {
      const catalog::Column& column = each->column;
      const bool has_value = column.default_value != nullptr || column.identity || column.computed != nullptr;
      if (column.not_null != catalog::Trust::Enforced || has_value) continue;
      faults_.push_back(
          fmt::format("{} is NOT NULL and has no default, but nothing fills it: say what does with --map, "
                      "--inserted-at or --updated-at",
                      each->sql));
    }
  }

  Field field_named(std::string_view name, std::string_view flag, const Type& assumed) {
    const std::optional<size_t> index = target_.find(name, load_.dialect);
    if (const std::optional<Field> stored = index ? load_.columns[*index].field : std::nullopt) return *stored;
    return origins_.require(name, flag, assumed);
  }

  void find_changes() {
    load_.changed_only = request_.changed_only;
    find_feed(request_, source_, origins_, load_);
    if (request_.deleted_when.empty()) return;
    const std::string_view test = request_.deleted_when;
    const size_t sign = std::min(test.find('='), test.size());
    const Type assumed{sign < test.size() ? TypeKind::Text : TypeKind::Boolean};
    load_.deletes = deletes_by(field_named(trim(test.substr(0, sign)), "--deleted-when", assumed), test.substr(sign),
                               load_.dialect);
  }

  /// A NULL that reaches a NOT NULL column stops the MERGE, which is as it should be.
  void choose_joins() {
    const bool skips = request_.skip_null_keys || load_.creates_target;
    std::vector<std::string> null_safe;
    for (TargetColumn& each : load_.columns) {
      if (each.role != Role::Key || !each.field || !each.field->nullable) continue;
      if (skips) load_.required.push_back(*each.field);
      each.null_safe = !skips && !each.column.not_null;
      if (each.null_safe) null_safe.push_back(each.sql);
    }
    if (null_safe.empty()) return;
    const bool all_null_safe = null_safe.size() == load_.with(Role::Key).size();
    if (load_.history && all_null_safe) {
      TargetColumn& first = *std::ranges::find(load_.columns, Role::Key, &TargetColumn::role);
      first.null_safe = false;
      load_.required.push_back(first.field.value());
      load_.note("a row whose {} is NULL has no history, and is left out", first.sql);
      return;
    }
    const bool is_slow = all_null_safe && !pipeline_facts(load_.dialect).hashes_null_safe_joins;
    load_.note("{} may be NULL, so a NULL matches a NULL{}; NOT NULL in the DDL, or --skip-null-keys, gives a plain =",
               listing(null_safe),
               is_slow ? fmt::format(", and {} may compare every pair of rows", engine_name(load_.dialect)) : "");
  }

  /// Whether no two rows of the source's table agree on the key and the revision.
  bool is_unique() const {
    const Table& table = source_.table.stream_of ? *source_.table.stream_of : source_.table;
    const auto is_ranked = [&](const std::string& key, bool nulls_repeat) {
      const std::optional<size_t> index = table.find_column(key);
      if (!index || (nulls_repeat && !table.columns[*index].not_null)) return false;
      const auto reads = [&](const Field& field) {
        return !field.converts && field.column == column_sql(table.columns[*index], load_.dialect);
      };
      return std::ranges::any_of(load_.revision, reads) || std::ranges::any_of(load_.key_fields(), reads);
    };
    return std::ranges::any_of(table.keys, [&](const catalog::Key& key) {
      return std::ranges::all_of(key.columns,
                                 [&](const std::string& part) { return is_ranked(part, key.nulls_repeat); });
    });
  }

  void choose_ranking() {
    for (const TargetColumn* key : load_.with(Role::Key)) {
      if (std::ranges::count(load_.revision, key->field.value().name, &Field::name) == 0) continue;
      throw Refusal("--latest-by names {}, which is in the key, and so the same in all of a key's rows", key->sql);
    }
    const bool has_pairs =
        load_.feed && !load_.feed->removals.empty() && (!load_.feed->skips_removals || load_.feed->commit);
    load_.ranks = !load_.revision.empty() || has_pairs;
    load_.may_tie = !is_unique() || !load_.row.arrays.empty();
    const bool is_dated = load_.history && load_.one(Role::ValidFrom)->field;
    if (!load_.revision.empty() && load_.storing(load_.revision.front()) == nullptr && !is_dated) {
      load_.note("{} does not store {}, so a row that arrives after a newer one replaces it", target_.sql,
                 load_.revision.front().name);
    }
    if (load_.revision.empty() && has_pairs && load_.may_tie && !load_.feed->commit) {
      load_.note("if the stream's table can hold a key twice, say which row is newer with --latest-by");
    }
  }

  void check_grain() const {
    if (load_.row.arrays.empty()) return;
    for (const Field& key : load_.key_fields()) {
      if (!key.attributes.empty() && key.attributes.front().arrays == load_.row.arrays) return;
    }
    throw Refusal("each element of {} is a row, but no part of the key comes from it: add one to --key",
                  load_.row.text());
  }

  void choose_events(std::vector<Field> key) {
    if (load_.row.arrays.empty() && !key.empty()) throw InputError("--event-key needs an array to flatten");
    if (load_.row.arrays.empty() || load_.revision.empty()) return;
    if (request_.event_key.empty()) key = load_.key_fields();
    for (const Field& field : key) {
      const std::optional<Field> own = of_event(field);
      if (!own && !request_.event_key.empty())
        throw Refusal("--event-key names {}, which is read from the elements", field.name);
      if (own) load_.event_key.push_back(*own);
      load_.guesses_event_key = load_.guesses_event_key || (own && own->attributes != field.attributes);
    }
    for (const Field& field : load_.revision) {
      if (!of_event(field)) break;
      load_.event_revision.push_back(of_event(field).value());
    }
    if (load_.event_revision.empty()) {
      load_.event_key.clear();
    } else if (load_.event_key.empty()) {
      throw Refusal(
          "--latest-by tells an event's revisions apart, but no part of the key says which event it is: give "
          "--event-key");
    } else {
      load_.note(
          "events that agree on {} are revisions of one, and only the newest is flattened; --event-key says otherwise",
          listing(transformed(load_.event_key, &Field::origin)));
      if (!request_.delete_missing && !load_.history)
        load_.note("a stored element that its event no longer has stays; --delete-missing deletes it");
    }
  }

  void plan_deletion() {
    if (load_.event_key.empty())
      throw Refusal("--delete-missing needs a flattened array, and --latest-by of the event itself");
    if (load_.history || load_.feed || !request_.task.empty())
      throw Refusal("--delete-missing is a statement of its own, so it does not go with --scd2, --task or a stream");
    if (load_.guesses_event_key)
      throw Refusal("--delete-missing must know which parts of the key are the event's: give --sample, or --map them");
    for (const Field& field : load_.event_key) {
      if (load_.column_of(field) == nullptr)
        throw Refusal("{} does not store {}, so nothing says which rows are an event's", target_.sql, field.name);
    }
    load_.deletes_missing = true;
  }

  const Request& request_;
  NamedTable target_;
  NamedTable source_;
  Load load_;
  Origins origins_;
  /// The columns that `--columns` and `--map` name.
  std::vector<std::string> listed_;
  std::vector<std::string> absent_;
  std::vector<std::string> faults_;
};

}  // namespace

std::string Field::origin() const {
  const std::vector<std::string> paths = transformed(attributes, &Attribute::text);
  return column.empty() ? listing(paths, "or") : column;
}

std::vector<const TargetColumn*> Load::with(Role role) const {
  std::vector<const TargetColumn*> found;
  for (const TargetColumn& column : columns) {
    if (column.role == role) found.push_back(&column);
  }
  return found;
}

std::vector<Field> Load::key_fields() const {
  return transformed(with(Role::Key), [](const TargetColumn* key) { return key->field.value(); });
}

const TargetColumn* Load::one(Role role) const {
  return find_or_null(columns, [&](const TargetColumn& column) { return column.role == role; });
}

const TargetColumn* Load::column_of(const Field& field) const {
  return find_or_null(columns, [&](const TargetColumn& column) {
    return column.role <= Role::InsertOnly && column.field && column.field->name == field.name;
  });
}

const TargetColumn* Load::storing(const Field& field) const {
  const TargetColumn* column = column_of(field);
  return column != nullptr && column->role == Role::Copied ? column : nullptr;
}

bool Load::writes_identity() const {
  return std::ranges::any_of(columns, [](const TargetColumn& each) { return each.field && each.column.identity; });
}

Load plan_load(const Request& request, const catalog::Catalog& catalog, Dialect dialect) {
  check_usage(request);
  return Planner(request, catalog, dialect).plan();
}

}  // namespace mergelint::generate
