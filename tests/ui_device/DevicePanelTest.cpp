#include "ui/device/DevicePanel.h"
#include "core/gpu/Occupancy.h"
#include "core/worker/Client.h"
#include "tests/support/Widgets.h"
#include "ui/charts/ChartView.h"
#include "ui/charts/SweepPanel.h"

#include <QTabBar>
#include <QTreeWidget>
#include <gtest/gtest.h>

namespace wg::test {
namespace {

using ui::ChartView;
using ui::DevicePanel;
using worker::Client;

class Devices : public testing::Test
{
protected:
    enum Page { Properties, Live, Occupancy, Bandwidth, Doctor };

    void SetUp() override { present(panel, {480, 430}); }
    void open(Page page) const { widget<QTabBar>(panel)->setCurrentIndex(page); }
    bool says(const QString &text) const { return visibleText(panel).contains(text); }
    QTreeWidgetItem *fact(const QString &value) const
    {
        return widget<QTreeWidget>(panel, "Properties")
            ->findItems(value, Qt::MatchContains | Qt::MatchRecursive, 1)
            .value(0);
    }
    /// The first argument of each time that the signal comes.
    std::vector<std::string> &record(void (DevicePanel::*signal)(const std::string &))
    {
        QObject::connect(&panel, signal, [this](const std::string &text) { heard.push_back(text); });
        return heard;
    }

    std::vector<std::string> heard;
    DevicePanel panel;
    const device::Properties card{.name = "Card", .isGpu = true, .capability = 86, .pciBusId = "0:1"};
    const run::DeviceList list{{{"gpu:0", card}, {"cpu", {.name = "CPU device"}}}};
};

TEST_F(Devices, ListsPropertiesWithTheirMeaningAndTellsOfAChoice)
{
    record(&DevicePanel::deviceChosen);
    panel.setCurrentDevice("cpu");
    panel.setDevices(list);
    ASSERT_TRUE(fact("CPU device"));
    chooseEntry(panel, "Device that runs the kernels", "Card");
    EXPECT_EQ(heard, std::vector<std::string>{"gpu:0"});
    ASSERT_TRUE(fact("1024 × 1024 × 64"));
    widget<QTreeWidget>(panel, "Properties")->setCurrentItem(fact("1024 × 1024 × 64"));
    const auto facts = run::describe(card);
    EXPECT_TRUE(says(std::ranges::find(facts, "1024 × 1024 × 64", &run::DeviceFact::value)->meaning.c_str()));

    panel.setDevices({{list.devices[1]}, "No NVIDIA driver is installed."});
    EXPECT_TRUE(says("No NVIDIA driver is installed."));
    for (const Page page : {Properties, Live, Occupancy, Bandwidth, Doctor}) {
        open(page);
        EXPECT_EQ(unnamedWidgets(panel), "");
    }
}

TEST_F(Devices, AsksForLiveFiguresAndShowsThem)
{
    record(&DevicePanel::sampleRequested);
    panel.setDevices(list);
    open(Live);
    ASSERT_TRUE(eventually([this] { return !heard.empty(); }));
    EXPECT_EQ(heard[0], "0:1");
    panel.setLiveFigures({.loadPercent = 73, .usedBytes = 1 << 30, .clockMegahertz = 1980, .celsius = 41});
    EXPECT_TRUE(says("73%") && says("1980 MHz") && says("41 °C") && says("GiB"));
    panel.setLiveFigures({.problem = "NVML is missing."});
    EXPECT_TRUE(says("NVML is missing."));
}

TEST_F(Devices, OccupancyNamesItsLimitForACardFromTheList)
{
    panel.setDevices({{list.devices[1]}});
    open(Occupancy);
    EXPECT_TRUE(says("No kernel yet"));
    panel.setCompilation({.kernels = {{.name = "k", .resources = {.registers = 64}}}, .architecture = 80});
    panel.setLaunches({{"k", {1}, {256}}});
    EXPECT_TRUE(says("64 registers") && says("50%") && says("registers limit it")) << visibleText(panel).toStdString();
    EXPECT_EQ(widget<ChartView>(panel, "Occupancy")->targets().size(), 32u);
    panel.setLaunches({{"k", {1}, {256}, 100'000}});
    EXPECT_TRUE(says("13%") && says("shared memory limits it"));
    panel.setCompilation({.diagnostics = {{.message = "typo"}}});
    chooseEntry(panel, "Card", gpu::knownCards().front().name.c_str());
    EXPECT_TRUE(says("cannot launch") && says("as compiled for 8.0"));
}

TEST_F(Devices, TheBandwidthTestRunsOnRequestAndCanBeStopped)
{
    record(&DevicePanel::bandwidthRequested);
    panel.setDevices(list);
    open(Bandwidth);
    clickButton(panel, "Measure");
    panel.setBusy(true);
    EXPECT_TRUE(says("Measuring"));
    panel.setBusy(false);
    clickButton(panel, "Measure");
    EXPECT_EQ(heard.size(), 2u);
    using Direction = run::Bandwidth::Direction;
    panel.setBandwidth(
        {card,
         {{Direction::ToDevice, true, 1000, {1, 1, 1, 3}}, {Direction::ToDevice, true, 24'000'000, {1, 1, 1, 3}}}});
    EXPECT_EQ(widget<QTreeWidget>(panel, "Speeds")->topLevelItem(0)->text(1), "24 GB/s");
}

/// With real workers.
class RealDevices : public Devices
{
protected:
    void SetUp() override
    {
        Devices::SetUp();
        QObject::connect(&client, &Client::devicesListed, &panel, [this](const run::DeviceList &devices) {
            found = devices;
            panel.setDevices(devices);
        });
        QObject::connect(&panel, &DevicePanel::doctorRequested, &client, &Client::doctor);
        QObject::connect(&client, &Client::doctorFinished, &panel, &DevicePanel::setRemedies);
        client.listDevices();
        ASSERT_TRUE(eventually([this] { return !found.devices.empty(); }));
    }

    void expectASweep(const char *device)
    {
        ui::SweepPanel sweep;
        present(sweep, {1070, 200});
        QObject::connect(&client, &Client::sweepProgressed, &sweep, &ui::SweepPanel::setProgress);
        QObject::connect(&client, &Client::sweepFinished, &sweep, &ui::SweepPanel::setFinished);
        client.sweep({.source = lab, .device = device});
        ASSERT_TRUE(eventually([this] { return !client.isBusy(); }));
        const auto &points = widget<ChartView>(sweep)->targets();
        ASSERT_EQ(points.size(), 3u) << visibleText(sweep).toStdString();
        EXPECT_TRUE(points[1].description.endsWith(", correct"));
        EXPECT_EQ(points[2].description, "block = 2048: could not run");
    }

    static constexpr const char *lab = R"(//@ const block = 256
//@ sweep block = 32, 256, 2048
//@ buffer int out[8192]
//@ launch count<<<8192 / block, block>>>(out)
//@ expect out[i] = i
__global__ void count(int *out) { int i = blockIdx.x * blockDim.x + threadIdx.x; out[i] = i; }
)";
    Client client;
    run::DeviceList found;
};

TEST_F(RealDevices, TheDoctorLooksWhenItsPageOpens)
{
    panel.showDoctor();
    EXPECT_TRUE(eventually([this] { return says("NVRTC"); }));
}

TEST_F(RealDevices, ASweepRunsOnTheCpuDevice)
{
    expectASweep("cpu");
}

class GpuDevices : public RealDevices
{
protected:
    void SetUp() override
    {
        RealDevices::SetUp();
        if (!found.devices.at(0).properties.isGpu)
            GTEST_SKIP() << found.gpuProblem;
    }
};

TEST_F(GpuDevices, HasPropertiesAndLiveFigures)
{
    EXPECT_TRUE(fact(found.devices[0].properties.name.c_str()));
    QObject::connect(&panel, &DevicePanel::sampleRequested, &client, &Client::sampleDevice);
    QObject::connect(&client, &Client::deviceSampled, &panel, &DevicePanel::setLiveFigures);
    open(Live);
    ASSERT_TRUE(eventually([this] { return !says("Asking the GPU"); }));
    EXPECT_TRUE(says(" MHz") && says(" °C")) << visibleText(panel).toStdString();
}

TEST_F(GpuDevices, MeasuresEveryKindOfCopy)
{
    QObject::connect(&panel, &DevicePanel::bandwidthRequested, &client, &Client::measureBandwidth);
    QObject::connect(&client, &Client::bandwidthMeasured, &panel, &DevicePanel::setBandwidth);
    open(Bandwidth);
    clickButton(panel, "Measure");
    ASSERT_TRUE(eventually([this] { return !says("Measuring"); }));
    EXPECT_EQ(widget<QTreeWidget>(panel, "Speeds")->topLevelItemCount(), 5) << visibleText(panel).toStdString();
}

TEST_F(GpuDevices, ShowsTheOccupancyOfACompiledKernel)
{
    QObject::connect(&client, &Client::compiled, &panel,
                     [this](quint64, const run::Compilation &compilation) { panel.setCompilation(compilation); });
    open(Occupancy);
    panel.setLaunches({{"count", {32}, {256}}});
    client.compile({.source = lab, .device = "gpu"}, 1);
    ASSERT_TRUE(eventually([this] { return says(" registers"); }));
    EXPECT_TRUE(says("100%") && !says("as compiled for")) << visibleText(panel).toStdString();
}

TEST_F(GpuDevices, ASweepRuns)
{
    expectASweep("gpu");
}

TEST_F(Devices, AnotherMachinesCardOfTheSameNumberTakesThePlaceOfThisOnes)
{
    panel.setDevices(list);
    open(Bandwidth);
    panel.setDevices({});
    EXPECT_FALSE(fact("Card"));
    EXPECT_THROW(clickButton(panel, "Measure"), std::runtime_error);
    panel.setDevices({{{"gpu:0", {.name = "Far away", .isGpu = true}}}});
    EXPECT_TRUE(fact("Far away"));
}

} // namespace
} // namespace wg::test
