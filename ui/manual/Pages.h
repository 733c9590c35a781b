#pragma once

#include <QList>
#include <QUrl>

namespace wg::ui {

// The manual's text, which is built into the program. A place in it is a URL such as
// `qrc:/manual/docs/findings.md#race`.

/// "findings.md#race" as a place.
QUrl manualPlace(const QString &link);
/// The resource that holds it.
QString fileOf(const QUrl &place);
/// Empty if there is no such page.
QString markdownOf(const QUrl &place);

/// A page, or a section of one.
struct Topic {
    QUrl place;
    QString page;    ///< Its title.
    QString heading; ///< Empty for what comes before the first.
    QString text;
};

/// The start of each page, in the order of the README's table.
QList<Topic> manualContents();
const QList<Topic> &manualSections();
/// The sections that have all of these words, the most likely first.
QList<Topic> searchManual(const QStringList &words);

} // namespace wg::ui
