#include "core/compile/Source.h"

#include "core/base/Diagnostic.h"
#include "core/base/Phrase.h"
#include "core/compile/scan/Scan.h"

#include <QFile>
#include <QStringDecoder>
#include <fmt/core.h>

namespace wg::compile {

std::string decodeSource(std::string_view bytes)
{
    if (bytes.size() > maxSourceBytes)
        throw Error(phrase("The source is larger than the limit of {} MiB.", maxSourceBytes >> 20));
    std::string converted;
    if (const auto encoding = QStringConverter::encodingForData(QByteArrayView(bytes))) {
        if (*encoding == QStringConverter::Utf8) {
            bytes.remove_prefix(3);
        } else {
            converted = QString(QStringDecoder(*encoding)(QByteArrayView(bytes))).toStdString();
            bytes = converted;
        }
    }
    if (bytes.find('\0') != std::string_view::npos)
        throw Error(phrase("The source has zero bytes in it: it is not text, or is UTF-16 without a byte order mark. "
                           "Save it as UTF-8."));
    std::string text;
    text.reserve(bytes.size());
    for (size_t at = 0; at < bytes.size(); ++at) {
        text += bytes[at] == '\r' ? '\n' : bytes[at];
        at += bytes.substr(at, 2) == "\r\n";
    }
    return text;
}

std::string readSource(const std::string &path, const std::map<std::string, std::string> &unsaved)
{
    if (const auto text = unsaved.find(path); text != unsaved.end())
        return decodeSource(text->second);
    QFile file(QString::fromStdString(path));
    if (!file.open(QFile::ReadOnly))
        throw Error(phrase("Cannot read {}: {}.", path, file.errorString().toStdString()));
    try {
        return decodeSource(file.read(std::min<qint64>(file.size(), maxSourceBytes + 1)).toStdString());
    } catch (const Error &error) {
        throw Error(fmt::format("{}: {}", path, error.what()));
    }
}

Outline outline(std::string_view source)
{
    const Scan scan(source, {});
    Outline outline;
    for (const Declaration &declaration : scan.declarations) {
        outline.hasKernels |= declaration.has(IsGlobal);
        outline.hasMain |= declaration.body != 0 && declaration.scope.empty() && declaration.declares("main");
    }
    return outline;
}

} // namespace wg::compile
