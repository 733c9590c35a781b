#include "ui/device/DevicePanel.h"

#include "ui/charts/Parts.h"
#include "ui/common/FlowLayout.h"
#include "ui/common/Widgets.h"
#include "ui/device/BandwidthPage.h"
#include "ui/device/DoctorPage.h"
#include "ui/device/LivePage.h"
#include "ui/device/OccupancyPage.h"
#include "ui/device/PropertiesPage.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QStackedWidget>
#include <QTabBar>
#include <QTimer>

namespace wg::ui {

struct DevicePanel::Private {
    /// Null while no devices are known.
    const run::DeviceInfo *current() const
    {
        return choice->currentIndex() < 0 ? nullptr : &devices[choice->currentIndex()];
    }
    void showDevice();

    std::vector<run::DeviceInfo> devices;
    std::string wantedId;
    std::string shownId;
    QComboBox *choice = new QComboBox;
    QTabBar *topics = new QTabBar;
    QStackedWidget *pages = new QStackedWidget;
    PropertiesPage *properties = new PropertiesPage;
    LivePage *live = new LivePage;
    OccupancyPage *occupancy = new OccupancyPage;
    BandwidthPage *bandwidth = new BandwidthPage;
    DoctorPage *doctor = new DoctorPage;
    QTimer sampler;
};

DevicePanel::DevicePanel(QWidget *parent) : QWidget(parent), m_private(std::make_unique<Private>())
{
    setAccessibleName(tr("Devices"));
    Private &d = *m_private;
    d.choice->setAccessibleName(tr("Device that runs the kernels"));
    d.choice->setPlaceholderText(tr("Looking for devices…"));
    d.topics->setAccessibleName(tr("Pages"));
    d.topics->setDrawBase(false);
    d.topics->setExpanding(false);
    const auto addPage = [&d](const QString &name, QWidget *page) {
        d.topics->addTab(name);
        d.pages->addWidget(page);
    };
    addPage(tr("Properties"), d.properties);
    addPage(tr("Live"), d.live);
    addPage(tr("Occupancy"), d.occupancy);
    addPage(tr("Bandwidth"), d.bandwidth);
    addPage(tr("Doctor"), d.doctor);

    d.choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    d.choice->setMinimumWidth(100);
    QLabel *label = plainLabel(tr("Run on"));
    label->setBuddy(d.choice);
    auto *heading = new QWidget;
    auto *controls = new FlowLayout(heading);
    controls->setContentsMargins(8, 4, 4, 0);
    controls->setSpacing(6);
    for (QWidget *control : QWidgetList{label, d.choice, d.topics})
        controls->addWidget(control);
    QBoxLayout *sheet = makeSheet(Qt::Vertical);
    sheet->addWidget(makeDivider());
    sheet->addWidget(d.pages, 1);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(heading);
    layout->addWidget(sheet->parentWidget(), 1);

    connect(d.topics, &QTabBar::currentChanged, d.pages, &QStackedWidget::setCurrentIndex);
    connect(d.choice, &QComboBox::activated, this, [this, &d] {
        const std::string id = d.current()->id;
        setCurrentDevice(id);
        emit deviceChosen(id);
    });
    connect(d.bandwidth, &BandwidthPage::requested, this, [this, &d] { emit bandwidthRequested(d.current()->id); });
    connect(d.doctor, &DoctorPage::requested, this, &DevicePanel::doctorRequested);
    connect(d.occupancy, &OccupancyPage::cardCompilationRequested, this, &DevicePanel::cardCompilationRequested);
    d.sampler.setInterval(500);
    connect(&d.sampler, &QTimer::timeout, this, [this, &d] {
        if (isVisible())
            emit sampleRequested(d.current()->properties.pciBusId);
    });
}

DevicePanel::~DevicePanel() = default;

void DevicePanel::setDevices(const run::DeviceList &list)
{
    Private &d = *m_private;
    d.devices = list.devices;
    d.choice->clear();
    for (const run::DeviceInfo &device : d.devices)
        d.choice->addItem(QString::fromStdString(device.properties.name));
    d.properties->setProblem(QString::fromStdString(list.gpuProblem));
    d.showDevice();
}

void DevicePanel::setCurrentDevice(const std::string &id)
{
    m_private->wantedId = id;
    m_private->showDevice();
}

void DevicePanel::Private::showDevice()
{
    const auto wanted = std::ranges::find(devices, wantedId, &run::DeviceInfo::id);
    choice->setCurrentIndex(wanted == devices.end() ? 0 : int(wanted - devices.begin()));
    // There are none between one machine and the next, whose ids are the same.
    const auto [id, device] = current() ? *current() : run::DeviceInfo();
    if (device.isGpu)
        sampler.start();
    else
        sampler.stop();
    if (std::exchange(shownId, id) == id)
        return;
    properties->setDevice(current() ? &device : nullptr);
    live->reset(device.isGpu);
    occupancy->setDevice(device);
    bandwidth->reset(device.isGpu);
}

void DevicePanel::setLiveFigures(const gpu::LiveFigures &figures)
{
    if (m_private->sampler.isActive())
        m_private->live->addSample(figures);
}

void DevicePanel::setBandwidth(const run::BandwidthReport &report)
{
    // The user may have chosen another device while the test ran.
    const run::DeviceInfo *device = m_private->current();
    if (report.results.empty() || (device && device->properties.pciBusId == report.device.pciBusId))
        m_private->bandwidth->setReport(report);
}

void DevicePanel::setRemedies(const std::vector<run::Remedy> &remedies)
{
    m_private->doctor->setRemedies(remedies);
}

void DevicePanel::setCompilation(const run::Compilation &compilation)
{
    m_private->occupancy->setCompilation(compilation);
}

void DevicePanel::setCardCompilation(const run::Compilation &compilation)
{
    m_private->occupancy->setCardCompilation(compilation);
}

void DevicePanel::setLaunches(const std::vector<run::Launch> &launches)
{
    m_private->occupancy->setLaunches(launches);
}

void DevicePanel::setBusy(bool busy)
{
    m_private->bandwidth->setBusy(busy);
}

void DevicePanel::showDoctor()
{
    m_private->topics->setCurrentIndex(m_private->pages->indexOf(m_private->doctor));
}

} // namespace wg::ui
