#include "syntax/jinja/render.hpp"

#include <map>
#include <set>
#include <utility>

#include "dialect/word_list.hpp"
#include "syntax/jinja/expression.hpp"
#include "syntax/outline/cursor.hpp"
#include "syntax/outline/merge_text.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/fragment.hpp"

namespace mergelint::syntax::jinja {
namespace {

using Kind = Value::Kind;
constexpr size_t deepest_block = 48;
constexpr size_t step_budget = 4'000'000;
/// The cost of one loop iteration, which builds its `loop` variable even if the body is empty.
constexpr size_t steps_per_turn = 10;

struct Variable {
  Value value;
  Guess guess = Guess::None;
};

/// The variables of the file, a loop or a macro call.
using Variables = std::map<std::string, Variable, std::less<>>;

struct Output {
  FragmentBuilder text;
  std::vector<Rendering::Range> expansions;

  uint32_t size() const { return static_cast<uint32_t>(text.text().size()); }
  Rendering finish() { return {text.finish(), std::move(expansions)}; }
};

Value loop_state(long long index, long long length) {
  return Value::dict({Value::string("index"), Value::integer(index + 1), Value::string("index0"), Value::integer(index),
                      Value::string("first"), Value::boolean(index == 0), Value::string("last"),
                      Value::boolean(index + 1 == length), Value::string("length"), Value::integer(length)});
}

std::vector<std::string_view> read_targets(Expression& code) {
  std::vector<std::string_view> names;
  code.accept("(");
  do {
    names.push_back(code.accept_name());
  } while (code.accept(","));
  code.accept(")");
  return names;
}

class Renderer final : private Names {
 public:
  Renderer(const Template& file, Span source, Host& host, Answers& answers, Dialect dialect)
      : file_(&file),
        root_(&file),
        source_(source),
        host_(host),
        answers_(answers),
        dialect_(dialect),
        budget_(step_budget + source.end) {}

  Renderings run() {
    Rendering main = render_apart(0, file_->size());
    return {std::move(main), std::move(other_arms_)};
  }

 private:
  const Node& node(size_t index) const { return (*file_)[index]; }

  size_t block_end(size_t index) const {
    while (node(index).next != 0) index = node(index).next;
    return index;
  }

  Rendering render_apart(size_t first, size_t last) {
    Output output;
    output.text.copy(source_.start());
    Output* const outer = std::exchange(output_, &output);
    const size_t outer_top = std::exchange(top_depth_, depth_ + 1);
    render_nodes(first, last);
    top_depth_ = outer_top;
    output_ = outer;
    return output.finish();
  }

  void render_nodes(size_t first, size_t last) {
    if (++depth_ > deepest_block)
      throw SqlError(ErrorCode::Limit, "the template's blocks and macros are nested too deeply", source_);
    for (size_t index = first; index < last && !returned_; index = block_end(index) + 1) {
      const uint32_t begin = output_->size();
      const Guess outer = std::exchange(guess_, Guess::None);
      render_node(index);
      spend(1 + (output_->size() - begin) / 4);
      if (depth_ == top_depth_ && node(index).kind != Node::Kind::Text && node(index).kind != Node::Kind::Comment) {
        // A guess that wrote nothing and skipped nothing is recorded only where its variable is used.
        const bool writes = node(index).kind == Node::Kind::Output || is_listed("if for", node(index).word);
        if (writes || output_->size() > begin) output_->expansions.push_back({begin, output_->size(), guess_});
      }
      guess(outer);
    }
    --depth_;
  }

  void render_node(size_t index) {
    const Node& tag = node(index);
    switch (tag.kind) {
      case Node::Kind::Text: return write_source(tag.span);
      case Node::Kind::Output: return write_value(tag);
      case Node::Kind::Comment: return;
      case Node::Kind::Statement: break;
    }
    if (tag.word == "if") return render_if(index);
    if (tag.word == "for") return render_for(index);
    if (tag.word == "set") return render_set(index);
    if (tag.word == "with" && tag.next != 0) return render_with(index);
    if (tag.word == "do") {
      evaluate_tag(tag);
    } else if (is_listed("include break continue", tag.word)) {
      guess(Guess::Text);
      if (tag.word == "include") output_->text.generate(Value::unknown(tag.code.text()).printed(), tag.span);
    } else if (tag.word == "macro") {
      // A macro that holds a MERGE is checked once where it is defined, and not at each call.
      if (!render_other_arm(index)) macros_[macro_name(tag)] = {file_, index};
    } else if (tag.word == "call") {
      if (!render_other_arm(index) && macro_name(tag) != "statement") render_call(index);
    } else if (is_listed("test materialization docs", tag.word)) {
      render_other_arm(index);
    } else if (tag.next != 0) {
      if (tag.word == "filter") guess(Guess::Text);
      render_nodes(index + 1, tag.next);
    }
  }

  void write_source(Span text) {
    wrote_sql_ = wrote_sql_ || !Cursor(text, dialect_).at_end();
    if (depth_ == 1) {
      output_->text.copy(text);
    } else {
      output_->text.copy_locked(text);
    }
  }

  Value evaluate_tag(const Node& tag) {
    Value value = Expression(tag.code, *this).evaluate();
    if (value.is(Kind::Unknown) && !wrote_sql_) host_.note_unknown_preamble(value.text);
    return value;
  }

  void write_value(const Node& tag) {
    const Value value = evaluate_tag(tag);
    // The user's own spelling is kept where it is simple, so that edits may stand beside it.
    if (value.is(Kind::Unknown) && value.text == trim(tag.code.text()) &&
        value.text.find_first_of("'\"{\r\n") == std::string_view::npos) {
      return write_source(tag.span);
    }
    output_->text.generate(value.printed(), tag.span);
  }

  bool holds_merge(size_t arm) {
    spend(1 + (node(node(arm).next).span.begin - node(arm).span.end) / 64);
    if (file_ != root_) return false;
    const Span body{source_.fragment, node(arm).span.end, node(node(arm).next).span.begin};
    const auto keyword = find_merge(body, dialect_);
    return keyword && reaches_when_clause(body.text().substr(keyword->end - body.begin));
  }

  /// Renders an untaken arm or a macro's body separately if it holds a MERGE, which would otherwise be missed.
  bool render_other_arm(size_t arm) {
    if (!holds_merge(arm)) return false;
    if (!rendered_arms_.insert(arm).second) return true;
    const Guess outer = guess_;
    scopes_.emplace_back();
    if (node(arm).word == "macro") bind_parameters(node(arm), nullptr);
    other_arms_.push_back(render_apart(arm + 1, node(arm).next));
    scopes_.pop_back();
    returned_.reset();
    guess_ = outer;
    return true;
  }

  void render_if(size_t index) {
    bool chosen = false;
    for (size_t arm = index; node(arm).next != 0; arm = node(arm).next) {
      if (chosen || (node(arm).word != "else" && !Expression(node(arm).code, *this).holds())) {
        if (!returned_) render_other_arm(arm);
        continue;
      }
      chosen = true;
      render_guarded(arm);
    }
  }

  /// Renders an arm. If choosing it was a guess, so is everything that it writes or sets.
  void render_guarded(size_t arm) {
    const Guess outer = std::exchange(outer_guess_, guess_so_far());
    render_nodes(arm + 1, node(arm).next);
    outer_guess_ = outer;
  }

  void render_for(size_t index) {
    Expression code(node(index).code, *this);
    const std::vector<std::string_view> names = read_targets(code);
    code.accept("in");
    Value list = code.evaluate_simple();
    if (list.is(Kind::Dict)) list = apply_filter("keys", list, {});
    const bool filtered = code.accept("if");
    scopes_.emplace_back();
    std::vector<Value> items;
    if (list.is(Kind::List) && !holds_merge(index)) {
      spend(list.items().size());
      for (const Value& item : list.items()) {
        assign(names, item);
        if (!filtered || Expression(code).holds()) items.push_back(item);
      }
    } else {
      guess(Guess::Text);
      items.push_back(Value::unknown(names.front()));
    }
    for (size_t at = 0; at < items.size(); ++at) {
      spend(steps_per_turn);
      // In Jinja, a variable that one iteration sets is not visible in the next.
      scopes_.back().clear();
      assign(names, items[at]);
      assign({"loop"}, loop_state(static_cast<long long>(at), static_cast<long long>(items.size())));
      render_guarded(index);
    }
    scopes_.pop_back();
    if (const size_t otherwise = node(index).next; items.empty() && node(otherwise).word == "else")
      render_guarded(otherwise);
  }

  void render_set(size_t index) {
    Expression code(node(index).code, *this);
    const std::vector<std::string_view> names = read_targets(code);
    if (code.accept("=")) return assign(names, code.evaluate());
    if (node(index).next == 0) return code.set_attribute(names.front());
    const Value text = render_other_arm(index) ? Value::unknown(names.front()) : held(index);
    assign(names, code.at_end() ? text : Value::unknown(text.described().append(node(index).code.text())));
  }

  /// The macro is not run, so it writes a placeholder unless the host knows it.
  void render_call(size_t index) {
    const Node& tag = node(index);
    const Arguments body{{held(index)}, {}};
    const Value unknown = Value::unknown(std::string(trim(tag.code.text())) + body.described());
    output_->text.generate(host_.call(macro_name(tag), body, tag.span, guess_so_far()).value_or(unknown).printed(),
                           tag.span);
  }

  /// The text of a block, which is not written where it stands.
  Value held(size_t block) {
    const bool had_sql = std::exchange(wrote_sql_, true);
    Value text = captured(block);
    wrote_sql_ = had_sql;
    return text;
  }

  /// All its values are computed outside the block's scope.
  void render_with(size_t index) {
    Expression code(node(index).code, *this);
    std::vector<std::pair<std::vector<std::string_view>, Value>> bindings;
    do {
      std::vector<std::string_view> names = read_targets(code);
      if (code.accept("=")) bindings.emplace_back(std::move(names), code.evaluate_one());
    } while (code.accept(","));
    scopes_.emplace_back();
    for (const auto& [names, value] : bindings) assign(names, value);
    render_nodes(index + 1, node(index).next);
    scopes_.pop_back();
  }

  Value captured(size_t block) {
    return Value::string(std::string(render_apart(block + 1, node(block).next).text->text()));
  }

  void assign(const std::vector<std::string_view>& names, const Value& value) {
    for (size_t at = 0; at < names.size(); ++at) {
      const Value part = names.size() == 1 ? value : element(value, Value::integer(static_cast<long long>(at)));
      scopes_.back()[std::string(names[at])] = {part, guess_so_far()};
    }
  }

  /// With no arguments, each parameter is unknown.
  void bind_parameters(const Node& macro, const Arguments* arguments) {
    Expression code(macro.code, *this);
    code.accept_name();
    for (size_t position = 0; code.accept("(") || code.accept(","); ++position) {
      const std::string_view name = code.accept_name();
      const Value fallback = code.accept("=") ? code.evaluate_one() : Value::unknown(name);
      const Value* given = arguments ? arguments->find(position, name) : nullptr;
      assign({name}, given ? *given : arguments ? fallback : Value::unknown(name));
    }
  }

  Value run_macro(Macro macro, const Arguments& arguments) {
    const Template* const outer = std::exchange(file_, macro.file);
    const size_t outer_visible = std::exchange(first_visible_, scopes_.size());
    scopes_.emplace_back();
    bind_parameters(node(macro.node), &arguments);
    const Value written = captured(macro.node);
    scopes_.pop_back();
    first_visible_ = outer_visible;
    file_ = outer;
    return std::exchange(returned_, std::nullopt).value_or(written);
  }

  /// A macro sees its own variables, and the file's too if it is defined in that file.
  Variable* find(std::string_view name) {
    for (size_t level = scopes_.size(); level-- > 0;) {
      if (level < first_visible_ && (level > 0 || file_ != root_)) continue;
      if (const auto found = scopes_[level].find(name); found != scopes_[level].end()) return &found->second;
    }
    return nullptr;
  }

  Value variable(std::string_view name) override {
    const Variable* found = find(name);
    // Jinja has no `null`, but authors write it, and it works because an undefined name is falsy.
    if (!found && name == "null") return Value::missing();
    if (!found) return host_.variable(name).value_or(Value::unknown(name));
    guess(found->guess);
    return found->value;
  }

  Value call(const std::string& name, const Arguments& arguments, Span call_span) override {
    if (name == "range") return range(arguments);
    if (name == "return" && first_visible_ > 0 && !arguments.positional.empty()) {
      returned_ = arguments.positional.front();
      return Value::string("");
    }
    if (auto result = host_.call(name, arguments, call_span, guess_so_far())) return std::move(*result);
    const auto own = macros_.find(name);
    const auto macro = own != macros_.end() ? own->second : host_.macro(name);
    if (macro && depth_ < deepest_block / 2) return run_macro(*macro, arguments);
    return Value::unknown(name + arguments.described());
  }

  void update(std::string_view name, Value value) override {
    if (Variable* found = find(name)) *found = {std::move(value), std::max(found->guess, guess_so_far())};
  }

  Answers& answers() override {
    guess(Guess::Arm);
    return answers_;
  }

  void guess(Guess made) { guess_ = std::max(guess_, made); }
  Guess guess_so_far() const { return std::max(guess_, outer_guess_); }

  void spend(size_t steps) override {
    if (steps > budget_) throw SqlError(ErrorCode::Limit, "the template takes too long to expand", source_);
    budget_ -= steps;
  }

  /// The template being run, which in a macro may not be the one being rendered.
  const Template* file_;
  const Template* root_;
  Span source_;
  Host& host_;
  Answers& answers_;
  Dialect dialect_;
  size_t budget_;

  Output* output_ = nullptr;
  /// Something other than comments has been written.
  bool wrote_sql_ = false;
  size_t depth_ = 0;
  /// The depth of the output's outermost nodes.
  size_t top_depth_ = 0;
  /// How much of a guess the current node is, and the arms around it.
  Guess guess_ = Guess::None;
  Guess outer_guess_ = Guess::None;

  std::vector<Variables> scopes_{1};
  size_t first_visible_ = 0;
  std::map<std::string_view, Macro, std::less<>> macros_;
  std::optional<Value> returned_;
  std::set<size_t> rendered_arms_;
  std::vector<Rendering> other_arms_;
};

}  // namespace

std::string_view macro_name(const Node& node) {
  const std::string_view code = node.code.text();
  return trim(code.substr(0, code.find('(')));
}

Renderings render(const Template& file, Span source, Host& host, Answers& answers, Dialect dialect) {
  return Renderer(file, source, host, answers, dialect).run();
}

}  // namespace mergelint::syntax::jinja
