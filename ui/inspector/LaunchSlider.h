#pragma once

#include <QWidget>

class QLabel;
class QSlider;

namespace wg::ui {

/// Chooses after how many of a run's launches the buffers are shown. It hides itself if there was only one.
class LaunchSlider : public QWidget
{
    Q_OBJECT

public:
    LaunchSlider();

    /// Goes to the end, without a moved().
    void setLaunchCount(quint64 count);
    quint64 launches() const;
    void setLaunches(quint64 launches);
    bool isAtEnd() const;
    /// The buffers in view are those that the slider stands at.
    void arrived();

signals:
    void moved();

private:
    void showPlace(bool isWaiting);

    QSlider *m_slider;
    QLabel *m_label;
};

} // namespace wg::ui
