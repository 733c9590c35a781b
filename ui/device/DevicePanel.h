#pragma once

#include <QWidget>

#include <memory>
#include <vector>

namespace wg::gpu {
struct LiveFigures;
}
namespace wg::run {
struct BandwidthReport;
struct Compilation;
struct DeviceList;
struct Launch;
struct Remedy;
} // namespace wg::run

namespace wg::ui {

/// The devices and the choice between them, with pages for properties, live figures, occupancy, bandwidth and doctor.
/// Most setters take a signal of worker::Client, and each request goes to one of its functions.
class DevicePanel : public QWidget
{
    Q_OBJECT

public:
    explicit DevicePanel(QWidget *parent = nullptr);
    ~DevicePanel() override;

    void setDevices(const run::DeviceList &list);
    /// Shows this DeviceInfo::id, or the first device for any other text, without a deviceChosen().
    void setCurrentDevice(const std::string &id);
    void setLiveFigures(const gpu::LiveFigures &figures);
    void setBandwidth(const run::BandwidthReport &report);
    void setRemedies(const std::vector<run::Remedy> &remedies);
    /// Takes the kernels that have resources, and ignores a compilation with errors.
    void setCompilation(const run::Compilation &compilation);
    /// Answers cardCompilationRequested().
    void setCardCompilation(const run::Compilation &compilation);
    /// The block sizes and dynamic shared memory to mark in the occupancy chart.
    void setLaunches(const std::vector<run::Launch> &launches);
    /// While other work is going on, the bandwidth test cannot start; when it ends, so has the test.
    void setBusy(bool busy);
    void showDoctor();

signals:
    void deviceChosen(const std::string &id);
    /// Comes twice a second while the panel of a GPU is visible.
    void sampleRequested(const std::string &pciBusId);
    void bandwidthRequested(const std::string &id);
    void doctorRequested();
    /// The current text is wanted as compiled for a card of this compute capability.
    void cardCompilationRequested(int capability);

private:
    struct Private;
    std::unique_ptr<Private> m_private;
};

} // namespace wg::ui
