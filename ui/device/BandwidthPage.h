#pragma once

#include "core/run/Devices.h"

#include <QWidget>

class QPushButton;
class QStackedLayout;
class QTreeWidget;

namespace wg::ui {

class ChartView;
class EmptyState;

/// How fast each kind of copy is, against its size.
class BandwidthPage : public QWidget
{
    Q_OBJECT

public:
    BandwidthPage();

    /// Forgets the results, for another device.
    void reset(bool isGpu);
    void setReport(const run::BandwidthReport &report);
    void setBusy(bool busy);

signals:
    void requested();

private:
    void start();
    void refresh();
    void draw(ChartView &view) const;

    EmptyState *m_empty;
    ChartView *m_chart;
    QTreeWidget *m_list;
    QPushButton *m_again;
    QStackedLayout *m_pages;
    run::BandwidthReport m_report;
    bool m_isGpu = false;
    bool m_isBusy = false;
    bool m_isMeasuring = false;
};

} // namespace wg::ui
