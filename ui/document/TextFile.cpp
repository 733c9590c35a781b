#include "ui/document/TextFile.h"

#include "core/base/Diagnostic.h"
#include "core/compile/Source.h"

#include <QCoreApplication>
#include <QFile>
#include <QFileInfo>
#include <QSaveFile>

namespace wg::ui {
namespace {

QByteArray bytesOf(const TextFile &file)
{
    if (!file.bom)
        return file.text;
    if (file.bom == QStringConverter::Utf8)
        return "\xEF\xBB\xBF" + file.text;
    const QString text = QChar(QChar::ByteOrderMark) + QString::fromUtf8(file.text);
    return QStringEncoder(*file.bom)(text);
}

} // namespace

TextFile readTextFile(const QString &path)
{
    // Reading a pipe or a device could block the window for good.
    if (const QFileInfo info(path); info.exists() && !info.isFile())
        throw Error(QCoreApplication::translate("TextFile", "It is not an ordinary file.").toStdString());
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error(file.errorString().toStdString());
    const QByteArray bytes = file.read(std::min(file.size(), qint64(compile::maxSourceBytes)) + 1);
    if (file.error() != QFile::NoError)
        throw Error(file.errorString().toStdString());
    compile::decodeSource({bytes.data(), size_t(bytes.size())}); // Refuses what the compiler would.

    const auto bom = QStringConverter::encodingForData(bytes);
    if (!bom)
        return {bytes, bom};
    if (bom == QStringConverter::Utf8)
        return {bytes.mid(3), bom};
    TextFile decoded{QString(QStringDecoder(*bom)(bytes)).toUtf8(), bom};
    if (bytesOf(decoded) != bytes)
        throw Error(QCoreApplication::translate("TextFile", "It starts as %1 text, but is damaged or cut off.")
                        .arg(QLatin1String(QStringConverter::nameForEncoding(*bom)))
                        .toStdString());
    return decoded;
}

void writeTextFile(const QString &path, const TextFile &file)
{
    const QByteArray bytes = bytesOf(file);
    QSaveFile out(path);
    if (!out.open(QIODevice::WriteOnly) || out.write(bytes) != bytes.size() || !out.flush() || !out.commit())
        throw Error(out.errorString().toStdString());
}

} // namespace wg::ui
