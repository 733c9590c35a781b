#pragma once

#include "core/run/Request.h"

#include <QWidget>

class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QStackedWidget;
class QTreeView;

namespace wg::ui {

class Timeline;

/// What a whole program is run with, and the timeline of its last run.
class ProgramPanel : public QWidget
{
    Q_OBJECT

public:
    explicit ProgramPanel(QWidget *parent = nullptr);

    /// Its further sources are as the user wrote them, so they may be relative.
    run::ProgramRequest settings() const;
    void setSettings(const run::ProgramRequest &settings);
    /// Null before a program has run.
    void setRecording(std::shared_ptr<const program::Recording> recording);

signals:
    void settingsEdited();
    /// The user has chosen a step, after which so many launches had run.
    void stepChosen(quint64 launches, const QString &file, int line);
    /// The launch at or before that step, from 0; -1 if there is none, or nothing is chosen any more.
    void launchChosen(qint64 launch);
    void sourcesRequested();
    /// `launch` counts from 0.
    void labRequested(quint64 launch);

private:
    QLineEdit *m_arguments;
    QLineEdit *m_sources;
    QLineEdit *m_comparisons;
    QLineEdit *m_shapes;
    QPlainTextEdit *m_input;
    QStackedWidget *m_pages;
    QTreeView *m_view;
    QPushButton *m_makeLab;
    Timeline *m_timeline;
};

} // namespace wg::ui
