#pragma once

#include <QScrollArea>

namespace wg::ui {

class Coursework;

/// The ways to begin.
class WelcomePage : public QScrollArea
{
    Q_OBJECT

public:
    /// The coursework outlives it.
    explicit WelcomePage(const Coursework &coursework, QWidget *parent = nullptr);

signals:
    void firstKernelRequested();
    /// For Coursework::lessonToContinue().
    void lessonRequested();
    /// A menu of them should open at this place on the screen.
    void examplesRequested(const QPoint &place);
    void manualRequested();
};

} // namespace wg::ui
