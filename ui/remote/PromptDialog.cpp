#include "ui/remote/PromptDialog.h"

#include "ui/common/Widgets.h"

#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QVBoxLayout>

namespace wg::ui {

PromptDialog::PromptDialog(const QString &remoteName, const QString &question, QWidget *parent) : QDialog(parent)
{
    setWindowTitle(tr("Log In to %1").arg(remoteName));
    auto *layout = new QVBoxLayout(this);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->setSpacing(10);
    QLabel *text = plainLabel(question.trimmed());
    text->setWordWrap(true);
    text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    layout->addWidget(text);

    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    const bool isDecision = question.contains("(yes/no");
    text->setMinimumWidth(fontMetrics().averageCharWidth() * (isDecision ? 95 : 50));
    QPushButton *accept =
        buttons->addButton(isDecision ? tr("&Yes, trust it") : tr("&Log in"), QDialogButtonBox::AcceptRole);
    if (isDecision) {
        layout->addWidget(mutedLabel(tr("Compare the fingerprint with the one that the machine's owners publish.")));
    } else {
        m_secret = new QLineEdit;
        m_secret->setEchoMode(QLineEdit::Password);
        m_secret->setAccessibleName(text->text());
        layout->addWidget(m_secret);
        layout->addWidget(mutedLabel(tr("It goes to ssh, and is not stored.")));
    }
    layout->addWidget(buttons);
    QPushButton *usual = isDecision ? buttons->button(QDialogButtonBox::Cancel) : accept;
    usual->setDefault(true); // Only once it is in the dialog.
    (isDecision ? static_cast<QWidget *>(usual) : m_secret)->setFocus();
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

QString PromptDialog::answer() const
{
    return m_secret ? m_secret->text() : QStringLiteral("yes");
}

} // namespace wg::ui
