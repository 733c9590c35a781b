#include "ui/lessons/Coursework.h"

#include "ui/document/TextFile.h"

#include <algorithm>

namespace wg::ui {

Coursework::Coursework(const QString &folder)
    : m_folder(folder), m_progress(m_folder.filePath("progress.ini"), QSettings::IniFormat)
{}

QString Coursework::copyOf(const Lesson &lesson)
{
    QString path = pathOf(lesson);
    if (!isStarted(lesson)) {
        m_folder.mkpath(".");
        writeTextFile(path, {lesson.source()});
    }
    return path;
}

const Lesson *Coursework::lessonAt(const QString &path) const
{
    const QFileInfo file(path);
    const auto found = std::ranges::find(lessons(), file.completeBaseName(), &Lesson::name);
    return found != lessons().end() && file == QFileInfo(pathOf(*found)) ? &*found : nullptr;
}

QString Coursework::keepAttempt(const Lesson &lesson, const QByteArray &text) const
{
    for (int number = 1;; ++number) {
        QString path = m_folder.filePath(QStringLiteral("%1.attempt%2.cu").arg(lesson.name).arg(number));
        if (!QFileInfo::exists(path)) {
            writeTextFile(path, {text});
            return path;
        }
    }
}

bool Coursework::isStarted(const Lesson &lesson) const
{
    return QFileInfo::exists(pathOf(lesson));
}

bool Coursework::isPassed(const Lesson &lesson) const
{
    return m_progress.value(lesson.name + "/passed").toBool();
}

int Coursework::passedCount() const
{
    return int(std::ranges::count_if(lessons(), [this](const Lesson &lesson) { return isPassed(lesson); }));
}

int Coursework::openHints(const Lesson &lesson) const
{
    return std::clamp(m_progress.value(lesson.name + "/hints").toInt(), 0, int(lesson.hints.size()));
}

const Lesson &Coursework::lessonToContinue() const
{
    const QList<Lesson> &all = lessons();
    const qsizetype last = std::ranges::find(all, m_progress.value("current").toString(), &Lesson::name) - all.begin();
    for (qsizetype step = 0; step < all.size(); ++step) {
        if (const Lesson &lesson = all[(last + step) % all.size()]; !isPassed(lesson))
            return lesson;
    }
    return all[last % all.size()];
}

void Coursework::setCurrent(const Lesson &lesson)
{
    store("current", lesson.name);
}

void Coursework::setPassed(const Lesson &lesson)
{
    store(lesson.name + "/passed", true);
}

void Coursework::setOpenHints(const Lesson &lesson, int count)
{
    store(lesson.name + "/hints", count);
}

QString Coursework::pathOf(const Lesson &lesson) const
{
    return m_folder.filePath(lesson.name + ".cu");
}

void Coursework::store(const QString &key, const QVariant &value)
{
    if (m_progress.value(key) == value)
        return;
    // QSettings keeps the keys that this release does not know, and those that another window has written.
    if (!m_progress.contains("version"))
        m_progress.setValue("version", 1);
    m_progress.setValue(key, value);
    m_progress.sync();
    if (m_progress.status() == QSettings::AccessError)
        emit failed(m_progress.fileName());
    emit changed();
}

} // namespace wg::ui
