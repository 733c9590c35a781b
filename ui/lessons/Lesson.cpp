#include "ui/lessons/Lesson.h"

#include "core/lab/Plan.h"
#include "ui/document/TextFile.h"

#include <QDir>

namespace wg::ui {
namespace {

Lesson readLesson(const QFileInfo &file, int number)
{
    QString text = QString::fromUtf8(readTextFile(file.filePath()).text).remove('\r');
    const QString head = text.section("\n\n", 0, 0);
    const auto field = [&head](const QString &start) { return head.section(start, 1).section('\n', 0, 0); };
    text = text.section("\n\n", 1);
    QStringList parts = text.section("\n## Afterwards\n", 0, 0).split("\n## Hint\n");
    const QString brief = parts.takeFirst();
    return {.name = file.baseName().section('_', 1),
            .number = number,
            .title = field("# "),
            .chapter = field("\nChapter: "),
            .kind = field("\nKind: ") == "debug"    ? Lesson::Kind::Debug
                    : field("\nKind: ") == "budget" ? Lesson::Kind::Budget
                                                    : Lesson::Kind::Write,
            .brief = brief,
            .hints = parts,
            .afterwards = text.section("\n## Afterwards\n", 1),
            .stem = file.dir().filePath(file.baseName())};
}

std::vector<std::string> rulesOf(const lab::Lab &lab)
{
    std::vector<std::string> rules;
    for (const lab::Directive &directive : lab.directives) {
        if (!directive.as<lab::ConstDirective>() && !directive.as<lab::CaseDirective>())
            rules.push_back(lab::toText(directive.body));
    }
    return rules;
}

} // namespace

QByteArray Lesson::source() const
{
    return readTextFile(stem + ".cu").text;
}

std::vector<std::vector<lab::Setting>> Lesson::cases() const
{
    const lab::Plan plan = lab::resolve(lab::parse(source().toStdString()), {.readsFiles = false});
    std::vector<std::vector<lab::Setting>> all(1);
    for (const lab::Case &values : plan.cases)
        all.push_back(values.settings);
    // The first case is the lab as it is written.
    for (const lab::Directive &directive : plan.lab->directives) {
        const auto *constant = directive.as<lab::ConstDirective>();
        if (constant && std::ranges::count(all.back(), constant->name.text, &lab::Setting::name) > 0)
            all.front().push_back({constant->name.text, constant->value.text});
    }
    return all;
}

bool Lesson::hasDirectivesOf(const lab::Lab &copy) const
{
    return rulesOf(copy) == rulesOf(lab::parse(source().toStdString()));
}

const QList<Lesson> &lessons()
{
    static const QList<Lesson> all = [] {
        QList<Lesson> read;
        for (const QFileInfo &file : QDir(":/lessons").entryInfoList({"*.md"}, QDir::Files, QDir::Name))
            read << readLesson(file, int(read.size()) + 1);
        return read;
    }();
    return all;
}

} // namespace wg::ui
