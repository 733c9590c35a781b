#include "app/cli/Print.h"

#include <cerrno>

namespace wg::cli {
namespace {

int firstPrintError = 0;

void noteWrite(bool hasSucceeded)
{
    if (!hasSucceeded && firstPrintError == 0)
        firstPrintError = errno;
}

} // namespace

void print(std::FILE *stream, std::string_view text)
{
    if (stream == stdout)
        printLazily(text);
    noteWrite(std::fflush(stdout) == 0);
    if (stream != stdout && !text.empty()) {
        std::fwrite(text.data(), text.size(), 1, stream);
        std::fflush(stream);
    }
}

void printLazily(std::string_view text)
{
    noteWrite(text.empty() || std::fwrite(text.data(), text.size(), 1, stdout) == 1);
}

int printError()
{
    print(stdout, {});
    return firstPrintError;
}

} // namespace wg::cli
