#include "ui/manual/Pages.h"

#include "ui/manual/MarkdownView.h"

#include <QDir>
#include <QRegularExpression>
#include <QTextBlock>

#include <algorithm>

namespace wg::ui {

QUrl manualPlace(const QString &link)
{
    return QUrl("qrc:/manual/docs/").resolved(link);
}

QString fileOf(const QUrl &place)
{
    return ':' + place.path();
}

QString markdownOf(const QUrl &place)
{
    QFile file(fileOf(place));
    return file.open(QIODevice::ReadOnly | QIODevice::Text) ? QString::fromUtf8(file.readAll()) : QString();
}

QList<Topic> manualContents()
{
    QStringList names{"first-walk.md"};
    const QString table = markdownOf(manualPlace("../README.md")).section("\n## Manual", 1);
    for (const QRegularExpressionMatch &link : QRegularExpression(R"(\(docs/([^)#]+\.md))").globalMatch(table))
        names << link.captured(1);
    names << QDir(fileOf(manualPlace("."))).entryList({"*.md"}) << "../README.md";
    names.removeDuplicates();

    QList<Topic> pages;
    for (const QString &name : std::as_const(names))
        pages << Topic{manualPlace(name), markdownOf(manualPlace(name)).section('\n', 0, 0).mid(2)};
    return pages;
}

const QList<Topic> &manualSections()
{
    static const QList<Topic> all = [] {
        QList<Topic> sections;
        for (const Topic &page : manualContents()) {
            QTextDocument document;
            readMarkdown(document, markdownOf(page.place));
            sections << page;
            for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
                if (block.blockFormat().headingLevel() > 1)
                    sections << Topic{page.place.resolved('#' + anchorOf(block.text())), page.page, block.text()};
                sections.back().text += block.text() + '\n';
            }
        }
        return sections;
    }();
    return all;
}

QList<Topic> searchManual(const QStringList &words)
{
    QList<Topic> found = manualSections();
    found.removeIf([&](const Topic &topic) {
        return !std::ranges::all_of(words, [&](const QString &word) {
            return topic.text.contains(word, Qt::CaseInsensitive) || topic.page.contains(word, Qt::CaseInsensitive);
        });
    });
    std::ranges::stable_sort(found, std::greater(), [&](const Topic &topic) {
        const QString &title = topic.heading.isEmpty() ? topic.page : topic.heading;
        std::pair<qsizetype, qsizetype> inTitleAndText;
        for (const QString &word : words) {
            inTitleAndText.first += title.contains(word, Qt::CaseInsensitive) ? 1 : 0;
            inTitleAndText.second += topic.text.count(word, Qt::CaseInsensitive);
        }
        return inTitleAndText;
    });
    return found;
}

} // namespace wg::ui
