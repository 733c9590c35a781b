#pragma once

#include "core/base/Diagnostic.h"

#include <QWidget>

#include <functional>

class QHBoxLayout;
class QLabel;

namespace wg::ui {

/// A message over the editor, with the answers to it. Unlike a dialog, it lets the user go on working.
class NoticeBar : public QWidget
{
    Q_OBJECT

public:
    struct Answer {
        QString text;
        std::function<void()> act; ///< The bar has gone by then.
    };

    explicit NoticeBar(QWidget *parent = nullptr);

    /// Replaces any earlier message. One without answers gets a close button.
    void say(Severity severity, const QString &text, const std::vector<Answer> &answers = {});

signals:
    void said();

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    Severity m_severity = Severity::Note;
    QLabel *m_text;
    QHBoxLayout *m_buttons;
};

} // namespace wg::ui
