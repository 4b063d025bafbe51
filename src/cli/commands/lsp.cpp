#include <unistd.h>

#include "cli/command.hpp"
#include "cli/shared_flags.hpp"
#include "lsp/server.hpp"

namespace mergelint::cli {
namespace {

class Lsp final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe("Serve findings, fixes and explanations to an editor, on standard input and output",
                   {"mergelint lsp"});
    shared_.declare(flags, {"json"});
    flags.flag("--stdio", is_stdio_, "Does nothing; some editors pass it");
  }

  Exit run() override {
    lsp::Channel channel(STDIN_FILENO, STDOUT_FILENO);
    return lsp::serve(channel, shared_.options) ? Exit::Clean : Exit::Found;
  }

 private:
  SharedFlags shared_;
  bool is_stdio_ = false;
};

}  // namespace

std::unique_ptr<Command> lsp_command() { return std::make_unique<Lsp>(); }

}  // namespace mergelint::cli
