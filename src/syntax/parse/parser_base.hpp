#pragma once

#include <memory>
#include <vector>

#include "antlr4-runtime.h"
#include "syntax/parse/recorder.hpp"

namespace mergelint::syntax {

/// The generated parser's base class, which hands its every step to a Recorder. The grammar decides on one token, so
/// ANTLR's adaptive prediction, with its locks and its slow first use, is left out, and so is its heavy parse tree.
///
/// The names in ANTLR's style are those that generated code uses; the ones that are not virtual hide antlr4::Parser's.
class ParserBase : public antlr4::Parser {
 public:
  explicit ParserBase(antlr4::TokenStream* unused) : antlr4::Parser(unused) {
    setErrorHandler(std::make_shared<antlr4::BailErrorStrategy>());
  }

  void report_to(Recorder& recorder) { recorder_ = &recorder; }

  void enterRule(antlr4::ParserRuleContext* context, size_t state, size_t rule) override {
    recorder_->enter(static_cast<Rule>(rule), context->invokingState);
    setState(state);
  }
  void enterOuterAlt(antlr4::ParserRuleContext* /*context*/, size_t /*alternative*/) override {}
  /// The token source has already refused whatever does not fit.
  antlr4::Token* match(size_t /*type*/) override { return consume(); }
  antlr4::Token* consume() override {
    recorder_->consume(getState());
    return nullptr;
  }
  antlr4::Token* getCurrentToken() override { return nullptr; }

  size_t LA(int /*distance*/) {
    const Kind kind = recorder_->peek(getState());
    return kind == Terminal::End ? antlr4::Token::EOF : kind.id;
  }

  template <class Simulator>
  ParserBase* getInterpreter() {
    return this;
  }
  size_t adaptivePredict(ParserBase* /*input*/, size_t decision, antlr4::ParserRuleContext* /*context*/) {
    return recorder_->choose(getState(), decision);
  }

 protected:
  /// Keeps a rule's context only while the rule runs.
  struct OpenContexts {
    template <class Context>
    Context* createInstance(antlr4::ParserRuleContext* parent, size_t state) {
      auto context = std::make_unique<Context>(parent, state);
      Context* created = context.get();
      open.push_back(std::move(context));
      return created;
    }

    std::vector<std::unique_ptr<antlr4::ParserRuleContext>> open;
  };

  void exitRule() {
    recorder_->leave();
    _tracker.open.pop_back();
  }

  ParserBase* const _input = this;
  OpenContexts _tracker;

 private:
  Recorder* recorder_ = nullptr;
};

}  // namespace mergelint::syntax
