#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace wg {

/// Gives a phrase's translation, or nothing if it has none.
using Translator = std::string (*)(std::string_view english);

/// Sets the translator of the process. Without one, phrases stay in English.
void setTranslator(Translator translator);

std::string formatPhrase(fmt::string_view english, fmt::format_args arguments);

/// Text for people to read: `fmt::format`, in the user's language. The first argument is a literal, so that it can be
/// collected for translators, who may reorder its fields as `{1} {0}`.
template <typename... Args>
std::string phrase(fmt::format_string<Args...> english, Args &&...arguments)
{
    return formatPhrase(english, fmt::make_format_args(arguments...));
}

} // namespace wg
