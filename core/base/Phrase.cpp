#include "core/base/Phrase.h"

#include <fmt/format.h>

#include <atomic>

namespace wg {

namespace {
std::atomic<Translator> currentTranslator = nullptr;
}

void setTranslator(Translator translator)
{
    currentTranslator = translator;
}

std::string formatPhrase(fmt::string_view english, fmt::format_args arguments)
{
    if (const Translator translator = currentTranslator) {
        const std::string translated = translator({english.data(), english.size()});
        try {
            if (!translated.empty())
                return fmt::vformat(translated, arguments);
        } catch (const fmt::format_error &) { // NOLINT(bugprone-empty-catch)
            // A translator's slip in a field must not cost the user the message.
        }
    }
    return fmt::vformat(english, arguments);
}

} // namespace wg
