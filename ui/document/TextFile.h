#pragma once

#include <QByteArray>
#include <QStringConverter>

#include <optional>

namespace wg::ui {

/// A source file as the editor holds it. Only a BOM is believed: without one the bytes stay exactly as they are.
struct TextFile {
    QByteArray text; ///< Without the BOM; UTF-16 and UTF-32 are held as UTF-8.
    std::optional<QStringConverter::Encoding> bom;

    bool operator==(const TextFile &) const = default;
};

/// Throws Error, naming the cause, for a file that is unreadable, too large or not text.
TextFile readTextFile(const QString &path);
/// Replaces the file in one step. Throws Error, and then the file is as it was.
void writeTextFile(const QString &path, const TextFile &file);

} // namespace wg::ui
