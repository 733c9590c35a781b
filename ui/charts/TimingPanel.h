#pragma once

#include <QWidget>

#include <memory>

namespace wg::run {
struct Report;
}

namespace wg::ui {

/// The upload, kernel, download and host times of a run, with the speed-up and bandwidth that follow from them.
class TimingPanel : public QWidget
{
    Q_OBJECT

public:
    explicit TimingPanel(QWidget *parent = nullptr);
    ~TimingPanel() override;

    /// A report without a kernel time leaves the last one in view.
    void setReport(const run::Report &report);
    void clear();

private:
    struct Private;
    std::unique_ptr<Private> m_private;
};

} // namespace wg::ui
