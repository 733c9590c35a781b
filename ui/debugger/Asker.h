#pragma once

#include "core/replay/Answer.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace wg::worker {
class Replayer;
}

namespace wg::ui {

/// Puts a panel's questions to the replayer, one at a time. It is also the strip that shows a slow one's progress, with
/// a Stop button, or why one failed, or a note; otherwise it is hidden.
class Asker : public QWidget
{
    Q_OBJECT

public:
    /// The replayer outlives its questions.
    explicit Asker(worker::Replayer &replayer);

    /// Displaces any earlier question. `take` is not called for a failure.
    template <class Result, class Take>
    void ask(const replay::Query &query, const Take &take)
    {
        send(query, [take](const replay::Answer &answer) { take(std::get<Result>(answer)); });
    }
    void cancel();
    bool isWaiting() const { return m_isWaiting; }
    /// Empty text takes the note away.
    void say(Severity severity, const QString &text);
    /// The note or the failure that is showing.
    QString text() const;

signals:
    void failed();

private:
    void send(replay::Query query, const std::function<void(const replay::Answer &)> &take);
    void display(Severity severity, const QString &text, bool isProgress);

    worker::Replayer &m_replayer;
    QLabel *m_icon;
    QLabel *m_text;
    QProgressBar *m_bar;
    QPushButton *m_stop;
    QTimer m_slow;
    bool m_isWaiting = false;
    Severity m_severity = Severity::Note;
    QString m_note;
    QString m_shown;
};

} // namespace wg::ui
