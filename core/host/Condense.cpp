#include "core/host/Condense.h"

#include "core/base/Phrase.h"
#include "core/compile/scan/Tokens.h"

#include <QRegularExpression>

namespace wg::host {
namespace {

constexpr size_t maxHostNotes = 6;
constexpr size_t maxHostDiagnostics = 100;

struct Piece {
    std::string_view text;
    int line = 0;
    uint32_t file = 0;
};

std::vector<Piece> piecesOf(const compile::Lexed &lexed)
{
    std::vector<Piece> pieces;
    for (const compile::Tokens *tokens : {&lexed.code, &lexed.alternatives}) {
        for (size_t at = 0; at + 2 < tokens->size(); ++at)
            pieces.push_back({(*tokens)[at].text, (*tokens)[at].line, (*tokens)[at].file});
    }
    for (const compile::Directive &directive : lexed.directives) {
        const compile::Tokens &words = directive.tokens;
        if (!directive.is("line") && words.size() > 2)
            pieces.push_back({{directive.text.data(), words[words.size() - 3].end()}, words[0].line, words[0].file});
    }
    std::ranges::sort(pieces, {}, [](const Piece &piece) { return piece.text.data(); });
    return pieces;
}

const QRegularExpression &linkerComplaint()
{
    static const QRegularExpression complaint(R"((undefined reference to|multiple definition of) [`'](.*)')");
    return complaint;
}

} // namespace

Condensed condense(std::string_view text, const std::string &fileName, bool keepsLines)
{
    const compile::Lexed lexed = compile::lex(text, fileName);
    Condensed result{.places = {Place()}, .files = lexed.files};
    const auto addLine = [&](uint32_t file, int line) {
        if (!keepsLines)
            result.places.push_back({file == 0 ? std::string() : lexed.files[file], line});
    };
    const char *previousEnd = text.data();
    uint32_t file = UINT32_MAX;
    bool isMarkerDoubtful = false; // A conditional may have skipped the last one.
    for (const Piece &piece : piecesOf(lexed)) {
        const std::string_view gap(previousEnd, piece.text.data());
        const size_t lineStart = gap.rfind('\n');
        if (lineStart != std::string_view::npos || piece.file != file) {
            const int number = keepsLines ? piece.line : int(result.places.size());
            result.text += keepsLines || piece.file != file || isMarkerDoubtful
                               ? compile::lineMarker(number, lexed.files[piece.file])
                               : "\n";
            addLine(piece.file, piece.line);
            file = piece.file;
        }
        // A comment that spans lines inside a directive is part of its piece, so every break here ends a line.
        result.text.append(gap.size() - (lineStart + 1), ' ').append(piece.text);
        for (int extra = 1; extra <= std::ranges::count(piece.text, '\n'); ++extra)
            addLine(piece.file, piece.line + extra);
        isMarkerDoubtful = piece.text[0] == '#';
        previousEnd = piece.text.data() + piece.text.size();
    }
    result.text += '\n';
    return result;
}

Place Condensed::placeOf(std::string_view file, int line) const
{
    // Tools make a name absolute, and __FILE__ is relative.
    const auto found = std::ranges::find_if(files, [&](const std::string &known) {
        return known == file || known.ends_with('/' + std::string(file)) || file.ends_with('/' + known);
    });
    if (found == files.end() || line < 1)
        return {};
    if (places.size() == 1)
        return {found == files.begin() ? std::string() : *found, line};
    return places[std::min<size_t>(line, places.size() - 1)];
}

std::vector<std::string> undefinedNames(const std::string &log)
{
    std::vector<std::string> names;
    for (const QRegularExpressionMatch &match : linkerComplaint().globalMatch(QString::fromStdString(log))) {
        if (match.captured(1).startsWith('u'))
            names.push_back(match.captured(2).toStdString());
    }
    return names;
}

std::vector<Diagnostic> Condensed::readLog(const std::string &log) const
{
    static const QRegularExpression placed(R"(^(\S.*?):(\d+):(?:(\d+):)? +(?:(?:fatal )?(error|warning|note): )?(.*))");
    static const QRegularExpression unplaced(R"(^\S+: (?:fatal )?error: (?!ld returned|linker command)(.*))");
    std::vector<Diagnostic> diagnostics;
    Place requiredFrom;
    bool takesNotes = false;
    for (const QString &line : QString::fromStdString(log).split('\n')) {
        const QRegularExpressionMatch match = placed.match(line);
        const QString kind = match.captured(4);
        Place place = placeOf(match.captured(1).toStdString(), match.captured(2).toInt());
        Diagnostic diagnostic{kind == "warning" ? Severity::Warning : Severity::Error, place.file, place.line,
                              match.captured(3).toInt(), match.captured(5).toStdString()};
        if (const auto linker = linkerComplaint().match(line); linker.hasMatch()) {
            const std::string name = linker.captured(2).toStdString();
            const bool isUndefined = linker.captured(1).startsWith('u');
            diagnostic.message = isUndefined ? phrase("{} is declared but never defined", name)
                                             : phrase("{} is defined more than once", name);
        } else if (kind == "note") {
            if (takesNotes && diagnostics.back().notes.size() < maxHostNotes && !line.contains("<warpglass>") &&
                !line.contains("of macro 'cuda") && !line.contains("of macro 'WG_"))
                diagnostics.back().notes.push_back(diagnostic.message);
            // An error inside one of our macros belongs where the macro was used.
            if (takesNotes && diagnostics.back().line == 0)
                std::tie(diagnostics.back().file, diagnostics.back().line) = std::tie(place.file, place.line);
            continue;
        } else if (!match.hasMatch() && unplaced.match(line).hasMatch()) {
            diagnostic.message = unplaced.match(line).captured(1).toStdString();
        } else if (kind.isEmpty()) {
            requiredFrom = place.line > 0 ? place : requiredFrom;
            continue;
        } else if (place.line == 0) {
            diagnostic = {diagnostic.severity, requiredFrom.file, requiredFrom.line, 0, diagnostic.message};
        }
        const bool isOurs = kind == "warning" && place.line == 0;
        takesNotes = !isOurs && diagnostics.size() < maxHostDiagnostics &&
                     (diagnostics.empty() || diagnostics.back() != diagnostic);
        if (takesNotes)
            diagnostics.push_back(std::move(diagnostic));
    }
    return diagnostics;
}

} // namespace wg::host
