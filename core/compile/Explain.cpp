#include "core/compile/Explain.h"

#include "core/base/Phrase.h"
#include "core/ptx/DebugInfo.h"

#include <QRegularExpression>

namespace wg::compile {
namespace {

constexpr size_t maxNotes = 8;

/// ptxas names no line, but it does name a function.
void placeBySymbol(Diagnostic &diagnostic, const Scan &scan)
{
    static const QRegularExpression symbol(R"([Ff]unction '(\w+)')");
    static const QRegularExpression sharedSizes(R"(shared data \((0x\w+) bytes, (0x\w+) max\))");
    QString message = QString::fromStdString(diagnostic.message);
    const QRegularExpressionMatch match = symbol.match(message);
    if (!match.hasMatch())
        return;
    const std::string name = ptx::sourceName(match.captured(1).toStdString());
    if (const auto sizes = sharedSizes.match(message); sizes.hasMatch()) {
        message = QString::fromStdString(phrase("{} has {} bytes of __shared__ arrays, and the limit is {}", name,
                                                sizes.captured(1).toULongLong(nullptr, 16),
                                                sizes.captured(2).toULongLong(nullptr, 16)));
    } else if (message.startsWith("Unresolved extern")) {
        message = QString::fromStdString(phrase("{} is declared but never defined", name));
    } else {
        message.replace(match.captured(1), QString::fromStdString(name));
    }
    diagnostic.message = message.toStdString();
    for (const Declaration &declaration : scan.declarations) {
        const Token &token = scan.lexed.code[declaration.name];
        if (declaration.kind == Declaration::Kind::Function &&
            declaration.scope + std::string(token.text) == name.substr(0, name.find('<'))) {
            diagnostic.file = scan.lexed.files[token.file];
            diagnostic.line = token.line;
        }
    }
}

/// NVRTC compiles name expressions as the lines of a file of its own. Null if the entry is not about one.
const Name *launchedName(const Log::Entry &entry, const Request &request)
{
    const auto found = std::ranges::find_if(
        request.kernels, [&](const Name &name) { return entry.sourceLine.ends_with("nv_mangled_name " + name.text); });
    return found == request.kernels.end() ? nullptr : &*found;
}

/// A mistake that shows inside NVIDIA's headers is reported where the user's code leads there.
void placeAtInstantiation(Diagnostic &diagnostic, const Log::Entry &entry, const Scan &scan)
{
    for (const auto &[file, line] : entry.instantiations) {
        if (std::ranges::find(scan.lexed.files, file) != scan.lexed.files.end()) {
            diagnostic.notes.insert(diagnostic.notes.begin(),
                                    phrase("in {}, line {}", diagnostic.file, diagnostic.line));
            diagnostic = {diagnostic.severity, file, line, 0, diagnostic.message, diagnostic.notes};
            return;
        }
    }
}

bool isUnusedFileScopeName(const Diagnostic &diagnostic, const Scan &scan)
{
    const std::string &message = diagnostic.message;
    if (!message.ends_with("never referenced") && !message.ends_with("never used"))
        return false;
    return std::ranges::any_of(scan.declarations, [&](const Declaration &declaration) {
        // A static kernel is launched from host code, which NVRTC does not see.
        if (declaration.isKernel())
            return message.starts_with("function") &&
                   std::ranges::any_of(std::array{"\"", "::"}, [&](const char *start) {
                       return message.find(start + std::string(declaration.names.back()) + '"') != std::string::npos;
                   });
        return declaration.kind == Declaration::Kind::Variable &&
               scan.lexed.code[declaration.range.begin].line == diagnostic.line;
    });
}

} // namespace

std::vector<Diagnostic> explainLog(const Log &log, const Scan &scan, const Request &request)
{
    const std::vector<std::string> &files = scan.lexed.files;
    std::vector<Diagnostic> diagnostics;
    std::vector<Diagnostic> ofNames;
    std::pair<std::string, int> garbledLine;
    for (const Log::Entry &entry : log.entries) {
        Diagnostic diagnostic = entry.diagnostic;
        const bool isError = diagnostic.severity == Severity::Error;
        if (const Name *name = launchedName(entry, request)) {
            if (isError && (ofNames.empty() || ofNames.back().line != name->line))
                ofNames.push_back({Severity::Error,
                                   {},
                                   name->line,
                                   name->column,
                                   explainKernelName(name->text, diagnostic.message, scan)});
            continue;
        }
        if (diagnostic.file.empty())
            placeBySymbol(diagnostic, scan);
        if (diagnostic.file.empty() && diagnostic.message.find("option") != std::string::npos)
            diagnostic.line = request.optionsLine;
        if (isError && std::ranges::find(files, diagnostic.file) == files.end())
            placeAtInstantiation(diagnostic, entry, scan);

        const auto file = uint32_t(std::ranges::find(files, diagnostic.file) - files.begin());
        const bool isForeign = file == files.size() && !diagnostic.file.empty();
        // One pasted character gives an error for each of its bytes, and more for what follows it.
        if ((isForeign && !isError) ||
            (diagnostic.line > 0 && garbledLine == std::pair(diagnostic.file, diagnostic.line)))
            continue;
        // With the host's code hidden, only the device's uses of a file-scope name are seen.
        if (!isError && isUnusedFileScopeName(diagnostic, scan))
            continue;
        if (diagnostic.message == "unrecognized token")
            garbledLine = {diagnostic.file, diagnostic.line};

        std::erase_if(diagnostic.notes, [](const std::string &note) { return note.ends_with("__nv_name_map"); });
        diagnostic.notes.resize(std::min(diagnostic.notes.size(), maxNotes));
        addHint(diagnostic, scan, file);
        if (file == 0)
            diagnostic.file.clear();
        if (diagnostics.empty() || diagnostics.back() != diagnostic)
            diagnostics.push_back(std::move(diagnostic));
    }
    // A kernel that does not compile is often not found either, which is no news.
    if (!hasErrors(diagnostics))
        diagnostics.insert(diagnostics.end(), ofNames.begin(), ofNames.end());
    return diagnostics;
}

} // namespace wg::compile
