#include "ui/remote/RemotesDialog.h"

#include "ui/common/Icons.h"
#include "ui/common/Message.h"
#include "ui/common/Theme.h"
#include "ui/common/Widgets.h"
#include "ui/remote/SavedRemotes.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QSpinBox>

namespace wg::ui {

RemotesDialog::RemotesDialog(QList<worker::Remote> remotes, const QString &shownName, QWidget *parent)
    : QDialog(parent), m_remotes(std::move(remotes)), m_list(new QListWidget), m_name(new QLineEdit),
      m_command(new QLineEdit), m_idleMinutes(new QSpinBox), m_problem(plainLabel({})),
      m_remove(new QPushButton(icon("remove"), tr("&Remove"))), m_connect(new QPushButton(tr("Save and c&onnect")))
{
    setWindowTitle(tr("Remote Machines"));
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    buttons->addButton(m_connect, QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::clicked, this, [this](const QAbstractButton *button) {
        m_wantedName = button == m_connect ? m_name->text().simplified() : QString();
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &RemotesDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    QPalette palette = m_problem->palette();
    palette.setColor(QPalette::WindowText, colors().error);
    m_problem->setPalette(palette);

    auto *layout = new QGridLayout(this);
    layout->setHorizontalSpacing(16);
    layout->addWidget(makeList(), 0, 0);
    m_form = makeForm();
    layout->addWidget(m_form, 0, 1);
    layout->addWidget(m_problem, 1, 0, 1, 2);
    layout->addWidget(buttons, 2, 0, 1, 2);
    layout->setColumnStretch(1, 1);
    m_connect->setDefault(true);

    for (const worker::Remote &remote : m_remotes) {
        m_namesBefore << remote.name;
        m_list->addItem(remote.name);
    }
    if (m_remotes.isEmpty())
        add();
    m_list->setCurrentRow(int(std::max<qsizetype>(0, m_namesBefore.indexOf(shownName))));
    m_name->setFocus();
}

QWidget *RemotesDialog::makeList()
{
    auto *side = new QWidget;
    auto *addButton = new QPushButton(icon("add"), tr("&Add"));
    auto *layout = new QGridLayout(side);
    layout->setContentsMargins({});
    layout->addWidget(m_list, 0, 0, 1, 2);
    layout->addWidget(addButton, 1, 0);
    layout->addWidget(m_remove, 1, 1);
    m_list->setAccessibleName(tr("Remote machines"));
    m_list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    addButton->setAutoDefault(false);
    m_remove->setAutoDefault(false);
    connect(addButton, &QPushButton::clicked, this, &RemotesDialog::add);
    connect(m_remove, &QPushButton::clicked, this, &RemotesDialog::remove);
    connect(m_list, &QListWidget::currentRowChanged, this, &RemotesDialog::showCurrent);
    return side;
}

QWidget *RemotesDialog::makeForm()
{
    const auto hint = [](const QString &message) {
        QLabel *label = mutedLabel({});
        setMessage(label, message);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        return label;
    };
    m_name->setPlaceholderText(tr("Lab server"));
    m_name->setMaxLength(40);
    m_name->setAccessibleName(tr("Name"));
    m_command->setAccessibleName(tr("Command"));
    m_idleMinutes->setAccessibleName(tr("Idle limit"));
    m_command->setPlaceholderText(tr("ssh me@gpu.example.edu"));
    m_command->setFont(codeFont());
    m_command->setMinimumWidth(m_command->fontMetrics().averageCharWidth() * 52);
    m_idleMinutes->setRange(1, 24 * 60);
    m_idleMinutes->setSuffix(tr(" min"));
    m_idleMinutes->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);

    auto *form = new QWidget;
    auto *layout = new QFormLayout(form);
    layout->setContentsMargins({});
    layout->addRow(tr("&Name"), m_name);
    layout->addRow(tr("&Command"), m_command);
    layout->addRow(QString(), hint(tr("For a server:\n`ssh me@gpu.example.edu`\n\n"
                                      "For a cluster with Slurm:\n`ssh me@login.example.edu srun --gres=gpu:1`\n\n"
                                      "Warpglass must be installed there. If it is not on the PATH, add its place:\n"
                                      "`ssh me@gpu.example.edu warpglass/bin/warpglass-cli`\n")));
    layout->addRow(tr("&Idle limit"), m_idleMinutes);
    layout->addRow(QString(), hint(tr("After so long without work, the GPU is given back.")));
    connect(m_name, &QLineEdit::textChanged, this, &RemotesDialog::takeEdits);
    connect(m_command, &QLineEdit::textChanged, this, &RemotesDialog::takeEdits);
    connect(m_idleMinutes, &QSpinBox::valueChanged, this, &RemotesDialog::takeEdits);
    return form;
}

QString RemotesDialog::nameNow(const QString &nameBefore) const
{
    return nameBefore.isEmpty() ? QString() : m_remotes.value(m_namesBefore.indexOf(nameBefore)).name;
}

void RemotesDialog::add()
{
    m_remotes << worker::Remote{.idleSeconds = defaultIdleMinutes * 60};
    m_namesBefore << QString();
    m_list->addItem(tr("New machine"));
    m_list->setCurrentRow(m_list->count() - 1);
    m_name->setFocus();
}

void RemotesDialog::remove()
{
    const int row = m_list->currentRow();
    m_remotes.removeAt(row);
    m_namesBefore.removeAt(row);
    if (const QSignalBlocker blocker(m_list); m_list->count() > 0)
        delete m_list->takeItem(row);
    showCurrent();
}

void RemotesDialog::showCurrent()
{
    const QScopedValueRollback showing(m_isShowing, true);
    for (QWidget *widget : std::initializer_list<QWidget *>{m_form, m_remove, m_connect})
        widget->setEnabled(m_list->currentRow() >= 0);
    const worker::Remote remote = m_remotes.value(m_list->currentRow());
    m_name->setText(remote.name);
    m_command->setText(remote.command);
    m_idleMinutes->setValue(qRound(remote.idleSeconds / 60));
    m_problem->clear();
}

void RemotesDialog::takeEdits()
{
    if (m_isShowing || m_list->currentRow() < 0)
        return;
    worker::Remote &remote = m_remotes[m_list->currentRow()];
    remote.name = m_name->text().simplified();
    remote.command = m_command->text().trimmed();
    remote.idleSeconds = m_idleMinutes->value() * 60;
    m_list->currentItem()->setText(remote.name.isEmpty() ? tr("New machine") : remote.name);
    m_problem->clear();
}

void RemotesDialog::accept()
{
    for (int row = 0; row < m_remotes.size(); ++row) {
        const worker::Remote &remote = m_remotes[row];
        const bool isNameTaken = std::ranges::count(m_remotes, remote.name, &worker::Remote::name) > 1;
        if (!remote.name.isEmpty() && !isNameTaken && !remote.command.isEmpty())
            continue;
        m_list->setCurrentRow(row);
        (remote.name.isEmpty() || isNameTaken ? m_name : m_command)->setFocus();
        return m_problem->setText(remote.name.isEmpty() ? tr("Give this machine a name, or remove it.")
                                  : isNameTaken         ? tr("Two machines are called %1.").arg(remote.name)
                                                        : tr("Type the command that logs in to %1.").arg(remote.name));
    }
    QDialog::accept();
}

} // namespace wg::ui
