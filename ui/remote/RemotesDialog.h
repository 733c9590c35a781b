#pragma once

#include "core/worker/Remote.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QListWidget;
class QSpinBox;

namespace wg::ui {

/// Adds, edits and removes saved remotes. It is accepted only when each has a command and a name of its own.
class RemotesDialog : public QDialog
{
    Q_OBJECT

public:
    RemotesDialog(QList<worker::Remote> remotes, const QString &shownName, QWidget *parent);

    const QList<worker::Remote> &remotes() const { return m_remotes; }
    /// The present name of the one that was called so at first; empty if it was removed.
    QString nameNow(const QString &nameBefore) const;
    /// The one that was in view, if the user left by Connect; otherwise empty.
    const QString &wantedName() const { return m_wantedName; }

    void accept() override;

private:
    QWidget *makeList();
    QWidget *makeForm();
    void add();
    void remove();
    void showCurrent();
    void takeEdits();

    QList<worker::Remote> m_remotes;
    QStringList m_namesBefore; ///< For each of them.
    QString m_wantedName;
    QListWidget *m_list;
    QWidget *m_form = nullptr;
    QLineEdit *m_name;
    QLineEdit *m_command;
    QSpinBox *m_idleMinutes;
    QLabel *m_problem;
    QPushButton *m_remove;
    QPushButton *m_connect;
    bool m_isShowing = false;
};

} // namespace wg::ui
