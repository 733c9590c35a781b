#include "ui/device/OccupancyPage.h"

#include "core/base/FirstError.h"
#include "core/gpu/Occupancy.h"
#include "ui/charts/ChartView.h"
#include "ui/charts/Parts.h"
#include "ui/common/EmptyState.h"
#include "ui/common/Message.h"
#include "ui/common/Theme.h"
#include "ui/common/Widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QStackedLayout>

#include <algorithm>

namespace wg::ui {
namespace {

QString limitText(const gpu::Occupancy &occupancy)
{
    if (occupancy.blocks == 0)
        return OccupancyPage::tr("a block of this size cannot launch");
    if (occupancy.fraction >= 1)
        return OccupancyPage::tr("nothing limits it");
    switch (occupancy.limit) {
    case gpu::Occupancy::Limit::Registers: return OccupancyPage::tr("registers limit it");
    case gpu::Occupancy::Limit::SharedMemory: return OccupancyPage::tr("shared memory limits it");
    case gpu::Occupancy::Limit::Blocks: return OccupancyPage::tr("the number of blocks limits it");
    default: return OccupancyPage::tr("no further whole block fits");
    }
}

} // namespace

OccupancyPage::OccupancyPage()
    : m_kernelBox(new QComboBox), m_cardBox(new QComboBox), m_resources(plainLabel({})),
      m_chart(new ChartView(tr("Occupancy"), [this](ChartView &view) { draw(view); })),
      m_figure(new Figure(tr("Occupancy of this launch")))
{
    m_kernelBox->setAccessibleName(tr("Kernel"));
    m_cardBox->setAccessibleName(tr("Card"));
    m_resources->setObjectName("resources");
    m_resources->setWordWrap(true);
    m_resources->setContentsMargins(8, 2, 8, 5);
    auto *heading = new QHBoxLayout;
    heading->setContentsMargins(6, 3, 6, 3);
    heading->setSpacing(8);
    for (QComboBox *box : {m_kernelBox, m_cardBox}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        box->setMinimumWidth(80);
        box->setMaximumWidth(230);
        heading->addWidget(box);
        connect(box, &QComboBox::activated, this, &OccupancyPage::refresh);
    }
    heading->addStretch();
    auto *body = new QHBoxLayout;
    body->addWidget(m_chart, 2);
    body->addWidget(makeDivider());
    body->addWidget(m_figure, 1);
    QBoxLayout *sheet = makeSheet(Qt::Vertical);
    sheet->addLayout(heading);
    sheet->addWidget(m_resources);
    sheet->addWidget(makeDivider());
    sheet->addLayout(body, 1);
    m_pages = makePages(this,
                        new EmptyState("grid", tr("No kernel yet"),
                                       tr("Once a kernel compiles, this shows how much of a GPU it can keep busy.")),
                        sheet);
    followShape(body, this);
    setDevice({});
}

void OccupancyPage::setDevice(const device::Properties &device)
{
    m_cards = gpu::knownCards();
    if (device.isGpu)
        m_cards.insert(m_cards.begin(), device);
    m_cardBox->clear();
    for (const device::Properties &card : m_cards)
        m_cardBox->addItem(tr("%1 (%2.%3)")
                               .arg(QString::fromStdString(card.name))
                               .arg(card.capability / 10)
                               .arg(card.capability % 10));
    const auto alike = std::ranges::find(m_cards, device.capability, &device::Properties::capability);
    m_cardBox->setCurrentIndex(alike == m_cards.end() ? 0 : int(alike - m_cards.begin()));
    refresh();
}

void OccupancyPage::setCompilation(const run::Compilation &compilation)
{
    const auto lacksResources = [](const compile::Kernel &kernel) { return kernel.resources.registers == 0; };
    if (hasErrors(compilation.diagnostics) || std::ranges::any_of(compilation.kernels, lacksResources))
        return;
    m_kernels = compilation.kernels;
    m_architecture = compilation.architecture;
    ++m_revision;
    const QString kept = m_kernelBox->currentText();
    m_kernelBox->clear();
    for (const compile::Kernel &kernel : m_kernels)
        m_kernelBox->addItem(QString::fromStdString(kernel.name));
    m_kernelBox->setCurrentText(kept);
    refresh();
}

void OccupancyPage::setLaunches(const std::vector<run::Launch> &launches)
{
    m_launches = launches;
    refresh();
}

void OccupancyPage::setCardCompilation(const run::Compilation &compilation)
{
    if (!m_awaited)
        return;
    m_cardBuild = *std::exchange(m_awaited, std::nullopt);
    m_cardBuild.kernels = compilation.kernels;
    if (const Diagnostic *error = firstError(compilation.diagnostics))
        m_cardBuild.problem = QString::fromStdString(error->message);
    refresh();
}

bool OccupancyPage::needsCardBuild() const
{
    const bool isListed = m_cards.size() - m_cardBox->currentIndex() <= gpu::knownCards().size();
    return isListed && card().capability != m_architecture;
}

const compile::Kernel *OccupancyPage::cardKernel() const
{
    if (!needsCardBuild() || m_cardBuild.capability != card().capability)
        return nullptr;
    const auto found =
        std::ranges::find(m_cardBuild.kernels, m_kernels[m_kernelBox->currentIndex()].name, &compile::Kernel::name);
    return found == m_cardBuild.kernels.end() || found->resources.registers == 0 ? nullptr : &*found;
}

const compile::Kernel &OccupancyPage::kernel() const
{
    return cardKernel() ? *cardKernel() : m_kernels[m_kernelBox->currentIndex()];
}

const device::Properties &OccupancyPage::card() const
{
    return m_cards[m_cardBox->currentIndex()];
}

const run::Launch *OccupancyPage::launch() const
{
    const auto found = std::ranges::find(m_launches, kernel().name, &run::Launch::kernel);
    return found == m_launches.end() ? nullptr : &*found;
}

uint32_t OccupancyPage::sharedBytes() const
{
    return uint32_t(
        std::min<uint64_t>(kernel().resources.staticSharedBytes + (launch() ? launch()->sharedBytes : 0), 1 << 30));
}

void OccupancyPage::refresh()
{
    m_pages->setCurrentIndex(m_kernels.empty() ? 0 : 1);
    if (m_kernels.empty())
        return;
    const compile::Resources &resources = kernel().resources;
    const auto bytes = [](uint64_t count) { return QString::fromStdString(run::formatBytes(count)); };
    QStringList parts{tr("%1 registers").arg(resources.registers), tr("%1 shared").arg(bytes(sharedBytes())),
                      tr("%1 local").arg(bytes(resources.stackBytes))};
    if (resources.spillBytes)
        parts << tr("%1 spilled").arg(bytes(resources.spillBytes));
    QString text = parts.join(QStringLiteral("  ·  "));
    // Another generation's compiler may choose more registers or fewer.
    const bool isAnswered = m_cardBuild.capability == card().capability && m_cardBuild.revision == m_revision;
    if (needsCardBuild() && !cardKernel()) {
        text += '\n' + tr("These figures are as compiled for %1.%2.").arg(m_architecture / 10).arg(m_architecture % 10);
        text += ' ' + (isAnswered ? m_cardBuild.problem : tr("Compiling for this card…"));
    }
    setMessage(m_resources, text);
    m_resources->setToolTip(tr("Registers and local memory are for each thread, and shared memory for each block."));
    if (needsCardBuild() && !isAnswered && !m_awaited && isVisible()) {
        m_awaited = CardBuild{card().capability, m_revision};
        emit cardCompilationRequested(card().capability);
    }

    if (launch()) {
        const auto threads = uint32_t(std::min<uint64_t>(launch()->block.volume(), 1 << 30));
        const gpu::Occupancy occupancy = gpu::occupancy(card(), threads, resources.registers, sharedBytes());
        m_figure->set(tr("%1%").arg(qRound(occupancy.fraction * 100)),
                      tr("A multiprocessor holds %1 × %2 threads, or %3 of its %4 warps: %5.")
                          .arg(occupancy.blocks)
                          .arg(threads)
                          .arg(occupancy.warps)
                          .arg(card().threadsPerMultiprocessor / 32)
                          .arg(limitText(occupancy)),
                      occupancy.fraction);
    } else {
        m_figure->set({}, tr("No launch line names this kernel."));
    }
    m_chart->redraw();
}

void OccupancyPage::draw(ChartView &view) const
{
    if (m_kernels.empty())
        return;
    const auto at = [this](uint32_t threads) {
        return gpu::occupancy(card(), threads, kernel().resources.registers, sharedBytes());
    };
    const uint32_t most = card().maxThreadsPerBlock;
    std::vector<Tick> sizes;
    for (uint32_t threads = 0; threads <= most; threads += view.tickRoom(Qt::Horizontal) >= 5 ? 128 : 256)
        sizes.push_back({double(threads), QString::number(threads)});
    view.setCaption(tr("Occupancy against threads per block"));
    view.setAxis(Qt::Horizontal, 0, most + 16, sizes);
    view.setAxis(Qt::Vertical, 0, 110, {{0, tr("0%")}, {50, tr("50%")}, {100, tr("100%")}});

    QList<QPointF> line;
    view.addRow({"threads", "blocks", "warps", "occupancy", "limit"});
    for (uint32_t threads = 32; threads <= most; threads += 32) {
        const gpu::Occupancy occupancy = at(threads);
        line.append({double(threads), occupancy.fraction * 100});
        view.addTarget({line.back(),
                        tr("%1 threads: %2%, %3").arg(threads).arg(qRound(line.back().y())).arg(limitText(occupancy))});
        view.addRow({QString::number(threads), QString::number(occupancy.blocks), QString::number(occupancy.warps),
                     exactText(occupancy.fraction), QString::fromStdString(std::string(gpu::name(occupancy.limit)))});
    }
    view.addPoints(line, colors().series[0], ChartView::Shape::Line);
    if (launch() && launch()->block.volume() <= most) {
        const auto threads = uint32_t(launch()->block.volume());
        view.addPoints({{double(threads), at(threads).fraction * 100}}, colors().series[1], ChartView::Shape::Dot, 11);
        view.addKey(tr("this launch"), colors().series[1], ChartView::Shape::Dot);
    }
}

} // namespace wg::ui
