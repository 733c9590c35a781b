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
    /// Answers cardCompilationRequested().
    void setCardCompilation(const run::Compilation &compilation);

signals:
    /// For the chosen card's own register counts. It comes only while the page is visible, and one at a time.
    void cardCompilationRequested(int capability);

protected:
    void showEvent(QShowEvent * /*event*/) override { refresh(); }

private:
    /// The kernels as a compile for a listed card gave them.
    struct CardBuild {
        int capability = 0;
        uint64_t revision = 0;
        std::vector<compile::Kernel> kernels;
        QString problem;
    };

    /// Whether the chosen card's compiler is another than the current device's.
    bool needsCardBuild() const;
    /// Null unless the kernel has been built for the chosen card.
    const compile::Kernel *cardKernel() const;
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
    uint64_t m_revision = 0; ///< Grows with each setCompilation().
    CardBuild m_cardBuild;
    std::optional<CardBuild> m_awaited;
};

} // namespace wg::ui
