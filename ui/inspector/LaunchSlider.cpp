#include "ui/inspector/LaunchSlider.h"

#include "ui/common/Widgets.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QSlider>

#include <climits>

namespace wg::ui {

LaunchSlider::LaunchSlider() : m_slider(new QSlider(Qt::Horizontal)), m_label(plainLabel({}))
{
    m_slider->setAccessibleName(tr("Launches that have run"));
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 4, 8, 0);
    layout->addWidget(m_label);
    layout->addWidget(m_slider, 1);
    connect(m_slider, &QSlider::valueChanged, this, [this] {
        showPlace(true);
        emit moved();
    });
}

void LaunchSlider::setLaunchCount(quint64 count)
{
    const QSignalBlocker blocker(m_slider);
    m_slider->setMaximum(int(std::min<quint64>(count, INT_MAX)));
    m_slider->setPageStep(std::max(1, m_slider->maximum() / 10));
    m_slider->setValue(m_slider->maximum());
    // The label keeps its widest size, so that the slider does not move under the mouse.
    showPlace(true);
    m_label->setFixedWidth(fontMetrics().horizontalAdvance(m_label->text()) + 4);
    showPlace(false);
    setVisible(count > 1);
}

quint64 LaunchSlider::launches() const
{
    return m_slider->value();
}

void LaunchSlider::setLaunches(quint64 launches)
{
    m_slider->setValue(int(std::min<quint64>(launches, INT_MAX)));
}

bool LaunchSlider::isAtEnd() const
{
    return m_slider->value() == m_slider->maximum();
}

void LaunchSlider::arrived()
{
    showPlace(false);
}

void LaunchSlider::showPlace(bool isWaiting)
{
    const QString place = launches() == 0 ? tr("Before the first launch")
                                          : tr("After %1 of %2 launches").arg(launches()).arg(m_slider->maximum());
    m_label->setText(isWaiting ? place + QChar(0x2026) : place);
}

} // namespace wg::ui
