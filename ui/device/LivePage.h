#pragma once

#include "core/gpu/Monitor.h"

#include <QElapsedTimer>
#include <QWidget>

#include <deque>

class QStackedLayout;

namespace wg::ui {

class ChartView;
class EmptyState;
class Figure;

/// What a GPU is doing now, and its load over the last minute.
class LivePage : public QWidget
{
    Q_OBJECT

public:
    LivePage();

    /// Forgets the samples, for another device.
    void reset(bool isGpu);
    void addSample(const gpu::LiveFigures &figures);

private:
    struct Sample {
        double seconds;
        gpu::LiveFigures figures;
    };

    void draw(ChartView &view) const;

    EmptyState *m_empty;
    ChartView *m_chart;
    Figure *m_load;
    Figure *m_memory;
    Figure *m_clock;
    Figure *m_temperature;
    QStackedLayout *m_pages;
    QElapsedTimer m_timer;
    std::deque<Sample> m_samples;
};

} // namespace wg::ui
