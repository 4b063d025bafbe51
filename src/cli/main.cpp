#include <fmt/format.h>

#include <csignal>
#include <exception>
#include <new>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "driver/threads.hpp"

namespace mergelint::cli {
namespace {

Exit run(int argc, char** argv) {
  try {
    // Never destroyed: the system frees what a command has read far sooner than its destructors would.
    static const auto* const volatile commands = new std::vector(all_commands());
    Command* command = parse_command_line(argc, argv, *commands);
    return command != nullptr ? command->run() : Exit::Clean;
  } catch (const UsageError& error) {
    print_error(error.what());
    print_stderr(fmt::format("See 'mergelint {}{}--help'.\n", error.command, error.command.empty() ? "" : " "));
  } catch (const InputError& error) {
    print_error(error.what());
  } catch (const SqlError& error) {
    // Its span may point into a file that is gone by now.
    print_error(error.what());
  } catch (const std::bad_alloc&) {
    print_error("out of memory");
  } catch (const std::exception& error) {
    print_error(fmt::format("a bug in mergelint: {}", error.what()));
  }
  return Exit::Failed;
}

}  // namespace
}  // namespace mergelint::cli

int main(int argc, char** argv) {
  using namespace mergelint;
  // A closed pipe or a file size limit then fails one write, which is handled, and does not end the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  cli::Exit status = cli::Exit::Failed;
  driver::run_on_deep_stack([&] { status = cli::run(argc, argv); });
  return static_cast<int>(status);
}
