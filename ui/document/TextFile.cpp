#include "ui/document/TextFile.h"

#include "core/base/Diagnostic.h"
#include "core/compile/Source.h"

#include <QCoreApplication>
#include <QFile>
#include <QFileInfo>
#include <QSaveFile>

namespace wg::ui {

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
    QStringDecoder decoder(*bom, QStringConverter::Flag::Stateless);
    const QString text = decoder(bytes);
    if (decoder.hasError() || !text.isValidUtf16())
        throw Error(QCoreApplication::translate("TextFile", "It starts as %1 text, but is damaged or cut off.")
                        .arg(QLatin1String(decoder.name()))
                        .toStdString());
    return {text.toUtf8(), bom};
}

void writeTextFile(const QString &path, const TextFile &file)
{
    QByteArray bytes = file.text;
    if (file.bom == QStringConverter::Utf8)
        bytes.prepend("\xEF\xBB\xBF");
    else if (file.bom)
        bytes = QStringEncoder(*file.bom, QStringConverter::Flag::WriteBom)(QString::fromUtf8(file.text));
    QSaveFile out(path);
    if (!out.open(QIODevice::WriteOnly) || out.write(bytes) != bytes.size() || !out.flush() || !out.commit())
        throw Error(out.errorString().toStdString());
}

} // namespace wg::ui
