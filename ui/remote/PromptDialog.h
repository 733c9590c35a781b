#pragma once

#include <QDialog>

class QLineEdit;

namespace wg::ui {

/// Puts one of ssh's questions to the user: for a password or a code, or whether to trust a host's key.
class PromptDialog : public QDialog
{
    Q_OBJECT

public:
    PromptDialog(const QString &remoteName, const QString &question, QWidget *parent);

    QString answer() const;

private:
    QLineEdit *m_secret = nullptr; ///< Null for a question of yes or no.
};

} // namespace wg::ui
