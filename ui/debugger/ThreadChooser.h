#pragma once

#include "core/replay/Answer.h"

#include <QWidget>

class QLineEdit;

namespace wg::ui {

/// Shows which thread is being stepped, and lets the user type another: "3" or "3, 1" for a position.
class ThreadChooser : public QWidget
{
    Q_OBJECT

public:
    ThreadChooser();

    void setThread(const replay::Thread &thread, const replay::LaunchShape &launch);

signals:
    void chosen(const wg::replay::Thread &thread);

private:
    QLineEdit *addField(const QString &name, const char *pattern, int width);

    QLineEdit *m_launch;
    QLineEdit *m_block;
    QLineEdit *m_thread;
};

} // namespace wg::ui
