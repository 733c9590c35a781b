#pragma once

#include <QWidget>

#include <memory>

namespace wg::run {
struct SweepReport;
}

namespace wg::ui {

/// Time against the values of the `sweep` lines.
class SweepPanel : public QWidget
{
    Q_OBJECT

public:
    explicit SweepPanel(QWidget *parent = nullptr);
    ~SweepPanel() override;

    /// The points so far, of a sweep that is still going.
    void setProgress(const run::SweepReport &sweep);
    void setFinished(const run::SweepReport &sweep);
    /// Takes worker::Client::busyChanged(): a sweep that other work has replaced gets no setFinished().
    void setBusy(bool busy);

signals:
    void sweepRequested();
    void stopRequested();

private:
    struct Private;
    std::unique_ptr<Private> m_private;
};

} // namespace wg::ui
