#pragma once

#include "core/run/Report.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QStackedLayout;

namespace wg::ui {

class ChartView;
class Figure;

/// A kernel's resources, and its occupancy against the block size, on the GPU or on a card from a list.
class OccupancyPage : public QWidget
{
    Q_OBJECT

public:
    OccupancyPage();

    /// A GPU goes to the top of the list of cards.
    void setDevice(const device::Properties &device);
    void setCompilation(const run::Compilation &compilation);
    void setLaunches(const std::vector<run::Launch> &launches);

private:
    const compile::Kernel &kernel() const;
    const device::Properties &card() const;
    /// Null if no launch names the kernel.
    const run::Launch *launch() const;
    uint32_t sharedBytes() const;
    void refresh();
    void draw(ChartView &view) const;

    QComboBox *m_kernelBox;
    QComboBox *m_cardBox;
    QLabel *m_resources;
    ChartView *m_chart;
    Figure *m_figure;
    QStackedLayout *m_pages;
    std::vector<compile::Kernel> m_kernels;
    std::vector<device::Properties> m_cards;
    std::vector<run::Launch> m_launches;
    int m_architecture = 0;
};

} // namespace wg::ui
