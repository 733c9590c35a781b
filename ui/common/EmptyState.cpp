#include "ui/common/EmptyState.h"

#include "ui/common/Icons.h"
#include "ui/common/Message.h"
#include "ui/common/Widgets.h"

#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QVBoxLayout>

namespace wg::ui {

EmptyState::EmptyState(const char *iconName, const QString &title, const QString &hint, QWidget *parent)
    : QWidget(parent), m_icon(icon(iconName, &Colors::mutedText)), m_iconSpace(new QWidget), m_title(headingLabel({})),
      m_hint(mutedLabel({})), m_button(new QPushButton)
{
    m_iconSpace->setMaximumHeight(32);
    auto *layout = new QVBoxLayout(this);
    layout->addStretch(1);
    layout->addWidget(m_iconSpace, 100);
    for (QLabel *label : {m_title, m_hint}) {
        label->setAlignment(Qt::AlignCenter);
        label->setWordWrap(true);
        layout->addWidget(label);
    }
    layout->addWidget(m_button, 0, Qt::AlignHCenter);
    layout->addStretch(1);
    connect(m_button, &QPushButton::clicked, this, &EmptyState::clicked);
    setText(title, hint);
    setButton({});
}

void EmptyState::setText(const QString &title, const QString &hint)
{
    m_title->setText(title);
    setMessage(m_hint, hint);
    setAccessibleName(title);
    setAccessibleDescription(messageText(hint));
}

void EmptyState::setButton(const QString &text)
{
    m_button->setText(text);
    m_button->setHidden(text.isEmpty());
}

void EmptyState::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colors().base);
    if (m_iconSpace->height() >= 16)
        m_icon.paint(&painter, m_iconSpace->geometry());
}

} // namespace wg::ui
