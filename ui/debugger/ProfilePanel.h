#pragma once

#include "core/replay/Profile.h"
#include "core/run/Report.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QStackedLayout;
class QTreeWidget;

namespace wg::worker {
class Replayer;
}

namespace wg::ui {

class AccessPicture;
class Asker;
class ChartView;

/// Why the kernels are slow: counts by line, a picture of one warp's access, and the roofline.
class ProfilePanel : public QWidget
{
    Q_OBJECT

public:
    explicit ProfilePanel(worker::Replayer &replayer);

    /// Counts the run that the replayer is asked about, or one launch of it. `source` is its text.
    void count(const run::Report &report, const QString &source, std::optional<int> launch = {});
    void clear();
    /// Null until it has been counted.
    const replay::Profile *profile() const { return m_profile ? &*m_profile : nullptr; }
    bool isWaiting() const;
    /// Chooses that line of the lab, if it has counts, without a placeChosen().
    void showLine(int line);

signals:
    void countRequested();
    void changed();
    void placeChosen(const wg::replay::Place &place);

private:
    void fill();
    void showAccesses();
    void showAccess();
    const replay::LineProfile *currentLine() const;

    Asker *m_asker;
    QLabel *m_traffic;
    QTreeWidget *m_lines;
    QComboBox *m_accesses;
    AccessPicture *m_picture;
    QLabel *m_advice;
    ChartView *m_roofline;
    QStackedLayout *m_pages;
    std::optional<replay::Profile> m_profile;
    QStringList m_source;
    std::optional<int> m_launch;
    device::Properties m_device;
    run::Timing m_time;
};

/// Whether it has bank conflicts, or takes half as many sectors again as it needs.
bool isWasteful(const replay::Counts &counts);
/// A few words for the editor's margin: how often it ran, and what stands out.
QString marginTextOf(const replay::LineProfile &line);

} // namespace wg::ui
