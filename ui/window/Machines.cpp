#include "ui/window/Machines.h"

#include "ui/remote/PromptDialog.h"
#include "ui/remote/RemotesDialog.h"
#include "ui/remote/SavedRemotes.h"
#include "ui/window/Runner.h"
#include "ui/workspace/NoticeBar.h"

#include <QSettings>

namespace wg::ui {

using worker::LinkStatus;

Machines::Machines(QSettings &settings, Runner &runner, NoticeBar &notice, QWidget &window)
    : m_settings(settings), m_runner(runner), m_notice(notice), m_window(window), m_remotes(readRemotes(settings))
{
    connect(&runner.client(), &worker::Client::linkChanged, this, &Machines::showStatus);
    connect(&runner.client(), &worker::Client::prompted, this, &Machines::ask);
    use(find(settings.value("remote").toString()));
}

worker::Remote Machines::find(const QString &name) const
{
    const auto found = std::ranges::find(m_remotes, name, &worker::Remote::name);
    return found == m_remotes.end() ? worker::Remote() : *found;
}

void Machines::use(const worker::Remote &remote)
{
    worker::Client &client = m_runner.client();
    if (remote == client.remote())
        return;
    m_settings.setValue("remote", remote.name);
    client.setRemote(remote);
    if (remote.command.isEmpty())
        client.listDevices();
}

void Machines::choose(const QString &name)
{
    worker::Client &client = m_runner.client();
    if (name != client.remote().name)
        m_runner.setDeviceChoice("auto");
    use(find(name));
    if (!name.isEmpty() && client.linkStatus().state == LinkStatus::State::Closed)
        client.listDevices();
}

void Machines::edit()
{
    auto *dialog = new RemotesDialog(m_remotes, m_runner.client().remote().name, &m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        storeRemotes(m_settings, dialog->remotes());
        m_remotes = readRemotes(m_settings);
        if (dialog->wantedName().isEmpty())
            use(find(dialog->nameNow(m_runner.client().remote().name)));
        else
            choose(dialog->wantedName());
        emit changed();
    });
    dialog->open();
}

void Machines::showStatus(const LinkStatus &status)
{
    if (status.state != LinkStatus::State::Connecting)
        dropPrompt();
    if (!m_lastNotice.isEmpty() && std::exchange(m_lastNotice, {}) == m_notice.accessibleName())
        m_notice.hide();

    const auto say = [&](Severity severity, const std::vector<NoticeBar::Answer> &answers) {
        m_notice.say(severity, QString::fromStdString(status.text + '\n' + status.details).trimmed(), answers);
        m_lastNotice = m_notice.accessibleName();
    };
    if (status.state == LinkStatus::State::Queued) {
        say(Severity::Note, {{tr("&Cancel the job"), [this] { m_runner.client().closeLink(); }}});
    } else if (status.cause != LinkStatus::Cause::Wish) {
        say(status.cause == LinkStatus::Cause::Failure ? Severity::Error : Severity::Note, {});
    }
    emit changed();
}

void Machines::ask(const QString &question)
{
    dropPrompt();
    auto *dialog = new PromptDialog(m_runner.client().remote().name, question, &m_window);
    m_prompt = dialog;
    connect(dialog, &QDialog::finished, this, [this, dialog](int result) {
        const QString answer = dialog->answer();
        dropPrompt();
        if (result == QDialog::Accepted)
            m_runner.client().answerPrompt(answer);
        else
            m_runner.client().closeLink();
    });
    dialog->open();
}

void Machines::dropPrompt()
{
    if (QDialog *dialog = std::exchange(m_prompt, nullptr)) {
        dialog->disconnect(this);
        dialog->hide();
        dialog->deleteLater();
    }
}

} // namespace wg::ui
