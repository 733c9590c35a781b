#pragma once

#include <QWidget>

class QLabel;
class QPushButton;

namespace wg::ui {

/// A tinted box that says how the last attempt at a lesson went.
class OutcomeBox : public QWidget
{
    Q_OBJECT

public:
    enum class Tone { Neutral, Good, Bad };

    explicit OutcomeBox(QWidget *parent = nullptr);

    /// `detail` is a message, as in Message.h. Without a `button` text it has no button.
    void say(Tone tone, const QString &heading, const QString &detail, const QString &button = {});

signals:
    void clicked();

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    Tone m_tone = Tone::Neutral;
    QLabel *m_heading;
    QLabel *m_detail;
    QPushButton *m_button;
};

} // namespace wg::ui
