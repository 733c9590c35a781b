#include "ui/lessons/OutcomeBox.h"

#include "ui/common/Icons.h"
#include "ui/common/Message.h"
#include "ui/common/Widgets.h"

#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QVBoxLayout>

namespace wg::ui {

OutcomeBox::OutcomeBox(QWidget *parent)
    : QWidget(parent), m_heading(headingLabel({})), m_detail(plainLabel({})), m_button(new QPushButton)
{
    m_heading->setIndent(22);
    auto *layout = new QVBoxLayout(this);
    for (QLabel *label : {m_heading, m_detail}) {
        label->setWordWrap(true);
        label->setMinimumWidth(100); // A long name in a message must not widen the panel.
        layout->addWidget(label);
    }
    layout->addWidget(m_button, 0, Qt::AlignLeft);
    connect(m_button, &QPushButton::clicked, this, &OutcomeBox::clicked);
}

void OutcomeBox::say(Tone tone, const QString &heading, const QString &detail, const QString &button)
{
    m_tone = tone;
    m_heading->setText(heading);
    setMessage(m_detail, detail);
    m_detail->setHidden(detail.isEmpty());
    m_button->setText(button);
    m_button->setHidden(button.isEmpty());
    setAccessibleName(heading);
    setAccessibleDescription(detail);
    show();
    update();
}

void OutcomeBox::paintEvent(QPaintEvent * /*event*/)
{
    QColor Colors::*const color = m_tone == Tone::Good  ? &Colors::good
                                  : m_tone == Tone::Bad ? &Colors::error
                                                        : &Colors::accent;
    QPainter painter(this);
    painter.fillRect(rect(), colors().tint(colors().*color));
    icon(m_tone == Tone::Good  ? "ok"
         : m_tone == Tone::Bad ? "error"
                               : "clock",
         color)
        .paint(&painter, QRect(m_heading->pos(), QSize(16, m_heading->fontMetrics().height())));
}

} // namespace wg::ui
