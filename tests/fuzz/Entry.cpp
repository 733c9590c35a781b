#include "tests/fuzz/Targets.h"
#include "tests/fuzz/Words.h"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>

namespace {

const wg::fuzz::Target *chosen = nullptr;

void plantSeeds(const std::filesystem::path &corpus)
{
    std::filesystem::create_directories(corpus);
    int number = 0;
    for (const std::string &seed : chosen->seeds())
        std::ofstream(corpus / fmt::format("seed-{}", number++), std::ios::binary) << seed;
}

} // namespace

// libFuzzer fixes these names, and leaves options with two dashes to us.
// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter)

extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    const std::span<char *> arguments(*argv, *argc);
    if (arguments.size() > 2 && std::string_view(arguments[1]).starts_with("--"))
        chosen = wg::fuzz::findTarget(arguments[1] + 2);
    if (!chosen) {
        fmt::print(stderr, "Usage: fuzzer --TARGET CORPUS_FOLDER|INPUT [-LIBFUZZER_OPTION...]\nThe targets:");
        for (const wg::fuzz::Target &target : wg::fuzz::targets())
            fmt::print(stderr, " {}", target.name);
        fmt::print(stderr, "\n");
        std::exit(2);
    }
    if (!std::filesystem::exists(arguments[2]))
        plantSeeds(arguments[2]);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    chosen->accepts({reinterpret_cast<const char *>(data), size});
    return 0;
}

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    if (seed % 3 == 0)
        return LLVMFuzzerMutate(data, size, room);
    return wg::fuzz::withOtherWord({reinterpret_cast<const char *>(data), size}, seed)
        .copy(reinterpret_cast<char *>(data), room);
}

// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
