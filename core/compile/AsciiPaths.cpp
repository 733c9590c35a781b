#include "core/compile/AsciiPaths.h"

#include "core/compile/scan/Tokens.h"

#include <QDir>
#include <QScopeGuard>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <mutex>

namespace wg::compile {
namespace {

/// With two hexadecimal digits, it stands for a byte.
constexpr std::string_view byteMark = "~wg";

bool isBeyondAscii(char letter)
{
    return uint8_t(letter) >= 0x80;
}

std::string markBytes(std::string_view text)
{
    std::string marked;
    for (const char letter : text)
        marked += isBeyondAscii(letter) ? fmt::format("{}{:X}", byteMark, uint8_t(letter)) : std::string(1, letter);
    return marked;
}

std::string markBytesInLineDirectives(std::string_view source)
{
    std::string marked;
    for (size_t at = 0; (at = source.find("#line ")) != std::string_view::npos;) {
        const std::string_view directive = source.substr(at, source.find('\n', at) - at);
        marked.append(source.substr(0, at)).append(markBytes(directive));
        source.remove_prefix(at + directive.size());
    }
    return marked.append(source);
}

/// NVRTC for Windows takes most such bytes in code for letters, and counts columns in comments by its code page. An `@`
/// is refused as they are on Linux. Literals and the text of directives stay.
std::string hideBytesInCode(std::string_view source)
{
    std::string hidden(source);
    if (std::ranges::none_of(source, isBeyondAscii))
        return hidden;
    std::ranges::replace_if(hidden, isBeyondAscii, '@');
    const auto keep = [&](std::string_view part) { part.copy(&hidden[part.data() - source.data()], part.size()); };
    const auto keepLiterals = [&](const Tokens &tokens) {
        for (const Token &token : tokens) {
            if (token.kind == Token::Kind::Text)
                keep(token.text);
        }
    };
    const Lexed lexed = lex(source);
    keepLiterals(lexed.code);
    keepLiterals(lexed.alternatives);
    for (const Directive &directive : lexed.directives) {
        if (directive.is("define"))
            keepLiterals(directive.tokens);
        else
            keep(directive.text);
    }
    return hidden;
}

/// PTX is ASCII, so there a byte is an octal escape.
std::string restoreBytes(std::string_view text, bool isPtx)
{
    std::string restored;
    for (size_t at = 0; (at = text.find(byteMark)) != std::string_view::npos;) {
        const std::string_view digits = text.substr(at + byteMark.size(), 2);
        uint8_t byte = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16);
        const bool isMark = isBeyondAscii(char(byte));
        restored += text.substr(0, isMark ? at : at + 1);
        if (isMark)
            restored += isPtx ? fmt::format("\\{:o}", byte) : std::string(1, char(byte));
        text.remove_prefix(isMark ? at + byteMark.size() + 2 : at + 1);
    }
    return restored.append(text);
}

} // namespace

NvrtcResult withAsciiPaths(NvrtcJob job, const std::function<NvrtcResult(const NvrtcJob &)> &compile)
{
    job.fileName = markBytes(job.fileName);
    job.source = markBytesInLineDirectives(hideBytesInCode(job.source));

    // The user's headers are already in the source. NVIDIA's come first, and can be named from within their folder.
    static std::mutex currentFolder;
    const std::scoped_lock lock(currentFolder);
    const QString original = QDir::currentPath();
    const QScopeGuard goBack([&] { QDir::setCurrent(original); });
    const auto first =
        std::ranges::find_if(job.options, [](const std::string &text) { return text.starts_with("-I"); });
    if (first != job.options.end() && std::ranges::any_of(*first, isBeyondAscii) &&
        QDir::setCurrent(QString::fromStdString(first->substr(2)))) {
        const std::string prefix = *first;
        for (std::string &option : job.options) {
            if (option == prefix || option.starts_with(prefix + '/'))
                option.replace(0, prefix.size(), "-I.");
        }
    }

    NvrtcResult result = compile(job);
    result.log = restoreBytes(result.log, false);
    result.ptx = restoreBytes(result.ptx, true);
    return result;
}

} // namespace wg::compile
