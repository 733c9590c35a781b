#pragma once

#include "ui/lessons/Lesson.h"

#include <QDir>
#include <QSettings>

namespace wg::ui {

/// A student's copies of the lessons, and how far they have come. All is kept in one folder, at once.
class Coursework : public QObject
{
    Q_OBJECT

public:
    explicit Coursework(const QString &folder);

    QString folder() const { return m_folder.path(); }
    /// The path of the student's copy, which is made if there is none. Throws Error.
    QString copyOf(const Lesson &lesson);
    /// Null if that file is no lesson's copy.
    const Lesson *lessonAt(const QString &path) const;
    /// Writes `text` to a new file beside the copy, and gives its path. Throws Error.
    QString keepAttempt(const Lesson &lesson, const QByteArray &text) const;

    bool isStarted(const Lesson &lesson) const;
    bool isPassed(const Lesson &lesson) const;
    int passedCount() const;
    int openHints(const Lesson &lesson) const;
    /// The first that is not passed, from the one last worked on, or that one if all are.
    const Lesson &lessonToContinue() const;

    void setCurrent(const Lesson &lesson);
    void setPassed(const Lesson &lesson);
    void setOpenHints(const Lesson &lesson, int count);

signals:
    void changed();
    /// The progress could not be written.
    void failed(const QString &path);

private:
    QString pathOf(const Lesson &lesson) const;
    void store(const QString &key, const QVariant &value);

    QDir m_folder;
    QSettings m_progress;
};

} // namespace wg::ui
