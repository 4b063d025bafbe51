#pragma once

#include <optional>
#include <stdexcept>

#include "antlr4-runtime.h"
#include "syntax/parse/recorder.hpp"

namespace mergelint::syntax {

/// The generated parser's base class, which hands its every step to a Recorder. The grammar decides on one token, so
/// ANTLR's adaptive prediction, with its locks and its slow first use, is left out, and so are its tree and its
/// recovery.
///
/// The names in ANTLR's style are those that generated code uses. They override or hide antlr4::Parser's.
class ParserBase : public antlr4::Parser {
 public:
  explicit ParserBase(antlr4::TokenStream* unused) : antlr4::Parser(unused) {}

  void report_to(Recorder& recorder) { recorder_ = &recorder; }

  // What generated code calls on the parser.
  void setState(size_t state) { state_ = state; }
  void enterRule(antlr4::ParserRuleContext* /*context*/, size_t /*state*/, size_t rule) final {
    recorder_->enter(static_cast<Rule>(rule), state_);
  }
  void enterOuterAlt(antlr4::ParserRuleContext* /*context*/, size_t /*alternative*/) final {}
  void exitRule() { recorder_->leave(); }
  antlr4::Token* match(size_t /*type*/) final { return consume(); }
  antlr4::Token* consume() final {
    recorder_->consume(state_);
    return nullptr;
  }
  antlr4::Token* getCurrentToken() final { return nullptr; }

  // What generated code calls on the token stream and the predictor, which this class stands in for.
  size_t LA(int /*distance*/) {
    const Kind kind = recorder_->peek(state_);
    return kind == Terminal::End ? antlr4::Token::EOF : kind.id;
  }
  template <class Simulator>
  ParserBase* getInterpreter() {
    return this;
  }
  size_t adaptivePredict(ParserBase* /*input*/, size_t decision, antlr4::ParserRuleContext* /*context*/) {
    return recorder_->choose(state_, decision);
  }

 protected:
  /// The token source has already refused whatever does not fit, so there is nothing to recover from.
  struct NoRecovery {
    static void sync(ParserBase* /*parser*/) {}
    static void reportMatch(ParserBase* /*parser*/) {}
    [[noreturn]] static void recoverInline(ParserBase* /*parser*/) {
      throw std::logic_error("the parser lost its way");
    }
    [[noreturn]] static void reportError(ParserBase* parser, const std::exception& /*error*/) { recoverInline(parser); }
    static void recover(ParserBase* /*parser*/, const std::exception_ptr& /*error*/) {}
  };

  /// Nothing reads a rule's context, as long as the grammar has no labels, arguments or actions.
  struct NoContexts {
    template <class Context>
    static Context* createInstance(antlr4::ParserRuleContext* /*parent*/, size_t /*state*/) {
      return nullptr;
    }
  };

  /// Older runtimes wrap the action in a std::function.
  template <class Action>
  struct AtExit {
    ~AtExit() { action(); }
    Action action;
  };
  template <class Action>
  static AtExit<Action> finally(Action action) {
    return {action};
  }

  ParserBase* const _input = this;
  const std::optional<NoRecovery> _errHandler = NoRecovery();
  const NoContexts _tracker{};

 private:
  Recorder* recorder_ = nullptr;
  size_t state_ = 0;
};

}  // namespace mergelint::syntax
