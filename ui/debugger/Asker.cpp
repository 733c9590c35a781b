#include "ui/debugger/Asker.h"

#include "core/worker/Replayer.h"
#include "ui/common/Icons.h"
#include "ui/common/Message.h"
#include "ui/common/Widgets.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace wg::ui {

Asker::Asker(worker::Replayer &replayer)
    : m_replayer(replayer), m_icon(new QLabel), m_text(plainLabel({})), m_bar(new QProgressBar),
      m_stop(new QPushButton(tr("Stop replay")))
{
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 2, 8, 2);
    layout->addWidget(m_icon);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_bar);
    layout->addWidget(m_stop);
    m_text->setWordWrap(true);
    m_bar->setTextVisible(false);
    m_bar->setFixedSize(140, 6);
    m_bar->setAccessibleName(tr("Progress of the replay"));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    hide();

    // Most answers come before a bar could be read.
    m_slow.setSingleShot(true);
    m_slow.setInterval(300);
    m_slow.callOnTimeout(this, [this] { display(Severity::Note, tr("Replaying on the CPU device…"), true); });
    connect(m_stop, &QPushButton::clicked, &replayer, &worker::Replayer::stop);
    connect(&replayer, &worker::Replayer::progressed, this, [this](const run::Progress &progress) {
        m_bar->setMaximum(progress.fraction ? 1000 : 0);
        m_bar->setValue(int(progress.fraction.value_or(0) * 1000));
    });
}

void Asker::send(replay::Query query, const std::function<void(const replay::Answer &)> &take)
{
    m_isWaiting = true;
    m_bar->setMaximum(0);
    m_slow.start();
    m_replayer.ask(this, std::move(query), [this, take](const replay::Answer &answer) {
        m_isWaiting = false;
        m_slow.stop();
        const auto *failure = std::get_if<replay::Failure>(&answer);
        if (!failure) {
            display(m_severity, m_note, false);
            return take(answer);
        }
        const Diagnostic &cause = *std::ranges::max_element(failure->diagnostics, {}, &Diagnostic::severity);
        display(cause.severity, QString::fromStdString(cause.message), false);
        emit failed();
    });
}

void Asker::cancel()
{
    m_replayer.forget(this);
    m_isWaiting = false;
    m_slow.stop();
    say(Severity::Note, {});
}

void Asker::say(Severity severity, const QString &text)
{
    m_severity = severity;
    m_note = text;
    display(severity, text, false);
}

QString Asker::text() const
{
    return m_shown;
}

void Asker::display(Severity severity, const QString &text, bool isProgress)
{
    m_icon->setPixmap((isProgress ? icon("clock") : icon(severity)).pixmap(QSize(14, 14), devicePixelRatio()));
    m_shown = text;
    setMessage(m_text, text);
    m_bar->setVisible(isProgress);
    m_stop->setVisible(isProgress);
    setVisible(!text.isEmpty());
}

} // namespace wg::ui
