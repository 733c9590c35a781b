#include "core/compile/scan/Includes.h"

#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"
#include "core/compile/Source.h"
#include "core/compile/scan/Linking.h"
#include "core/compile/scan/Rewriter.h"

#include <QDir>
#include <fmt/core.h>

#include <map>

namespace wg::compile {
namespace {

constexpr int maxIncludeDepth = 64;

bool isPragmaOnce(const Directive &directive)
{
    return directive.is("pragma") && directive.tokens[1] == "once";
}

bool hasIncludeGuard(const Lexed &lexed)
{
    const std::vector<Directive> &lines = lexed.directives;
    return lines.size() >= 3 && lines[0].is("ifndef") && lines[1].is("define") &&
           lines[0].tokens[1].text == lines[1].tokens[1].text &&
           std::all_of(lines.begin() + 1, lines.end(), [](const Directive &line) { return line.depth > 0; });
}

class UnitAssembler
{
public:
    UnitAssembler(Unit &unit, const std::string &path, const std::vector<std::string> &options,
                  const std::map<std::string, std::string> &unsavedHeaders)
        : m_unit(unit), m_unsavedHeaders(unsavedHeaders)
    {
        for (const std::string &option : joinOptionValues(options)) {
            if (option.starts_with("-I"))
                m_folders += folderOf(path).absoluteFilePath(QString::fromStdString(option.substr(2)).remove('"'));
        }
    }

    /// `isCertain`: no conditional can keep the compiler from reading this text.
    std::string expand(std::string_view text, const std::string &path, bool isCertain, int depth)
    {
        m_bytes += text.size();
        if (m_bytes > maxSourceBytes || depth > maxIncludeDepth) {
            throw Error(
                phrase("The source and its headers are past the limit of {} MiB in all, or of {} nested includes.",
                       maxSourceBytes >> 20, maxIncludeDepth));
        }
        const Lexed lexed = lex(text, depth == 0 ? m_unit.fileName : path);
        const bool isOnce = std::ranges::any_of(lexed.directives, isPragmaOnce);
        const int guardDepth = hasIncludeGuard(lexed) ? 1 : 0;
        m_isSpent[path] = isOnce || guardDepth > 0;

        Rewriter rewriter(text);
        bool mayHaveSkippedMarkers = false;
        for (const Directive &directive : lexed.directives) {
            const char *end = directive.text.data() + directive.text.size();
            const auto resume = [&] { return lineMarker(directive.nextLine, lexed.files[directive.tokens[0].file]); };
            // The directive's own line break follows.
            const auto withoutBreak = [](std::string lines) { return lines.erase(lines.size() - 1); };
            if (isPragmaOnce(directive)) {
                rewriter.blank(directive.text);
            } else if (const std::string header = find(directive, path); !header.empty()) {
                const std::string pasted = paste(header, isCertain && directive.depth <= guardDepth, depth + 1);
                rewriter.replace(directive.text.data(), end, withoutBreak(pasted + resume()));
                mayHaveSkippedMarkers |= directive.depth > 0;
            } else if (mayHaveSkippedMarkers && directive.tokens[0].isOneOf({"else", "elif", "endif"})) {
                rewriter.insert(end, withoutBreak(resume()));
            }
        }
        m_isSpent[path] &= isCertain;
        if (depth == 0)
            return rewriter.result();
        const std::string body = lineMarker(1, path) + rewriter.result() + "\n";
        const auto number = std::ranges::find(m_unit.headers, path) - m_unit.headers.begin();
        return isOnce ? fmt::format("#ifndef WARPGLASS_ONCE_{0}\n#define WARPGLASS_ONCE_{0}{1}\n#endif", number, body)
                      : body;
    }

    Unit expandLinked(const std::string &name, const std::string &beside)
    {
        const std::string path =
            QDir::cleanPath(folderOf(beside).absoluteFilePath(QString::fromStdString(name))).toStdString();
        return {path, paste(path, true, 1)};
    }

private:
    static QDir folderOf(const std::string &path) { return QFileInfo(QString::fromStdString(path)).absoluteDir(); }

    std::string find(const Directive &directive, const std::string &includer) const
    {
        if (directive.header().empty())
            return {};
        // Sources from Windows have backslashes here.
        const QString name = QString::fromUtf8(QByteArrayView(directive.header())).replace('\\', '/');
        QStringList folders = m_folders;
        if (directive.tokens[1] != "<" && !includer.empty())
            folders.prepend(folderOf(includer).path());
        for (const QString &folder : folders) {
            if (const QFileInfo file(QDir(folder), name); file.isFile())
                return QDir::cleanPath(file.absoluteFilePath()).toStdString();
        }
        return {};
    }

    std::string paste(const std::string &path, bool isCertain, int depth)
    {
        if (m_isSpent[path])
            return {};
        if (std::ranges::find(m_unit.headers, path) == m_unit.headers.end())
            m_unit.headers.push_back(path);
        return expand(readSource(path, m_unsavedHeaders), path, isCertain, depth);
    }

    Unit &m_unit;
    const std::map<std::string, std::string> &m_unsavedHeaders;
    QStringList m_folders;
    size_t m_bytes = 0;
    std::map<std::string, bool> m_isSpent; ///< Including it again would add nothing.
};

} // namespace

Unit assembleUnit(std::string_view source, const std::string &path, const std::vector<std::string> &options,
                  const std::map<std::string, std::string> &unsavedHeaders)
{
    Unit unit{path.empty() ? "untitled.cu" : path};
    UnitAssembler assembler(unit, path, options, unsavedHeaders);
    std::vector<Unit> sources = {{unit.fileName, assembler.expand(source, path, true, 0)}};
    for (const std::string &option : options) {
        if (option.starts_with(linkOption))
            sources.push_back(assembler.expandLinked(option.substr(linkOption.size()), path));
    }
    unit.text = sources.size() == 1 ? std::move(sources[0].text) : joinSources(sources);
    return unit;
}

std::vector<std::string> joinOptionValues(const std::vector<std::string> &options)
{
    static const std::map<std::string_view, std::string_view> joiners = {
        {"-D", ""},     {"-U", ""},    {"-I", ""},        {"-Xptxas", "="},       {"-Xcompiler", "="},
        {"-arch", "="}, {"-std", "="}, {"-gencode", "="}, {"-maxrregcount", "="}, {"--maxrregcount", "="},
        {"--std", "="}, {"-o", "="}};
    std::vector<std::string> joined;
    for (size_t at = 0; at < options.size(); ++at) {
        joined.push_back(options[at]);
        if (const auto found = joiners.find(options[at]); found != joiners.end() && at + 1 < options.size())
            joined.back().append(found->second).append(options[++at]);
    }
    return joined;
}

} // namespace wg::compile
