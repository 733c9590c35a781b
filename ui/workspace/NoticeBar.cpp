#include "ui/workspace/NoticeBar.h"

#include "ui/common/Icons.h"
#include "ui/common/Message.h"
#include "ui/common/Widgets.h"

#include <QAccessible>
#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace wg::ui {

NoticeBar::NoticeBar(QWidget *parent) : QWidget(parent), m_text(plainLabel({})), m_buttons(new QHBoxLayout)
{
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setMinimumWidth(100);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(34, 5, 6, 5);
    layout->addWidget(m_text, 1);
    layout->addLayout(m_buttons);
    hide();
}

void NoticeBar::say(Severity severity, const QString &text, const std::vector<Answer> &answers)
{
    while (const std::unique_ptr<QLayoutItem> item{m_buttons->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    const auto add = [this](QAbstractButton *button, const std::function<void()> &act) {
        m_buttons->addWidget(button);
        connect(button, &QAbstractButton::clicked, this, [this, act] {
            hide();
            if (act)
                act();
        });
    };
    for (const Answer &answer : answers)
        add(new QPushButton(answer.text), answer.act);
    if (answers.empty())
        add(iconButton("close", tr("Close the message")), {});
    m_severity = severity;
    setMessage(m_text, text);
    setAccessibleName(messageText(text));
    emit said();
    show();
    update();
    QAccessibleEvent alert(this, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

void NoticeBar::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colors().tint(colors().of(m_severity)));
    icon(m_severity).paint(&painter, 10, height() / 2 - 8, 16, 16);
}

} // namespace wg::ui
