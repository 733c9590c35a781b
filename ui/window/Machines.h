#pragma once

#include "core/worker/Remote.h"

#include <QDialog>
#include <QPointer>

class QSettings;

namespace wg::ui {

class NoticeBar;
class Runner;

/// Owns the saved remotes and the choice among them, and tells the user how the link stands.
class Machines : public QObject
{
    Q_OBJECT

public:
    /// It takes up the stored choice, but does not log in. All four outlive it.
    Machines(QSettings &settings, Runner &runner, NoticeBar &notice, QWidget &window);

    const QList<worker::Remote> &remotes() const { return m_remotes; }
    /// Moves the work to the remote of that name, or to this computer if it is empty, and asks for its devices.
    void choose(const QString &name);
    /// Opens the dialog.
    void edit();

signals:
    void changed();

private:
    worker::Remote find(const QString &name) const;
    void use(const worker::Remote &remote);
    void showStatus(const worker::LinkStatus &status);
    void ask(const QString &question);
    void dropPrompt();

    QSettings &m_settings;
    Runner &m_runner;
    NoticeBar &m_notice;
    QWidget &m_window;
    QList<worker::Remote> m_remotes;
    QPointer<QDialog> m_prompt;
    QString m_lastNotice; ///< As the bar names it, to tell whether it has been replaced.
};

} // namespace wg::ui
