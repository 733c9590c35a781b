#pragma once

#include <cstdio>
#include <string_view>

namespace wg::cli {

// A failure to write stops nothing, since results may be going to files as well. These are for the main thread.

/// At once, and after all that is waiting.
void print(std::FILE *stream, std::string_view text);
/// To standard output, when its buffer is full or something else is printed.
void printLazily(std::string_view text);
/// Prints all that is waiting, and gives the errno of the first failure on standard output, or 0.
int printError();

} // namespace wg::cli
