#pragma once

#include "lsp/channel.hpp"
#include "project/options.hpp"

namespace mergelint::lsp {

/// Answers a client until it says `exit` or goes away. Returns whether it had asked for `shutdown` first.
bool serve(Channel& channel, const project::Options& options);

}  // namespace mergelint::lsp
