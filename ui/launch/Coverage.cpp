#include "ui/launch/Coverage.h"

#include <QCoreApplication>
#include <QLocale>

#include <cmath>

namespace wg::ui {
namespace {

double threadsIn(Dim3 extent)
{
    return double(extent.x) * extent.y * extent.z;
}

QString wholeNumber(double count)
{
    QLocale locale;
    locale.setNumberOptions({});
    return locale.toString(count, 'f', 0);
}

double coveredElements(const Coverage &coverage)
{
    return std::min(coverage.x.threads(), coverage.x.elements) * std::min(coverage.y.threads(), coverage.y.elements);
}

} // namespace

Coverage Coverage::of(const lab::Plan &plan, const lab::Launch &launch)
{
    Coverage coverage{.x = {threadsIn(launch.grid), threadsIn(launch.block), 0}};
    const lab::Buffer *nearest = nullptr;
    // Of two equally near, the one without a fill is likelier to be the output.
    const auto rank = [threads = coverage.x.threads()](const lab::Buffer &buffer) {
        return std::pair(std::abs(std::log(double(buffer.layout.count()) / threads)), buffer.isInitialized());
    };
    for (const lab::Argument &argument : launch.arguments) {
        if (argument.kind != lab::Argument::Kind::Buffer)
            continue;
        const lab::Buffer &buffer = plan.buffers[argument.buffer];
        if (!buffer.layout.shape.empty() && (!nearest || rank(buffer) < rank(*nearest)))
            nearest = &buffer;
    }
    if (!nearest)
        return coverage;
    coverage.buffer = QString::fromStdString(nearest->name);
    coverage.x.elements = double(nearest->layout.count());
    const buffer::Shape &shape = nearest->layout.shape;
    if (shape.size() == 2 && (launch.grid.y > 1 || launch.block.y > 1) && launch.grid.z == 1 && launch.block.z == 1) {
        coverage.x = {double(launch.grid.x), double(launch.block.x), double(shape[1])};
        coverage.y = {double(launch.grid.y), double(launch.block.y), double(shape[0])};
    }
    return coverage;
}

double Coverage::spareThreads() const
{
    return x.threads() * y.threads() - coveredElements(*this);
}

double Coverage::uncoveredElements() const
{
    return x.elements * y.elements - coveredElements(*this);
}

QString Coverage::summary() const
{
    const double blockThreads = x.blockThreads * y.blockThreads;
    QStringList lines{
        QCoreApplication::translate("Coverage", "Threads: %1 × %2 = %3")
            .arg(wholeNumber(x.blocks * y.blocks), wholeNumber(blockThreads), wholeNumber(x.threads() * y.threads()))};
    lines << QCoreApplication::translate("Coverage", "Warps per block: %1")
                 .arg(wholeNumber(std::ceil(blockThreads / 32)));
    if (const double lastLanes = std::fmod(blockThreads, 32); lastLanes > 0)
        lines.back() += QCoreApplication::translate("Coverage", " (%1 lanes idle)").arg(32 - lastLanes);
    if (buffer.isEmpty())
        return lines.join('\n');
    if (spareThreads() > 0)
        lines << QCoreApplication::translate("Coverage", "Spare threads: %1, beyond %2")
                     .arg(wholeNumber(spareThreads()), buffer);
    if (uncoveredElements() > 0)
        lines << QCoreApplication::translate("Coverage", "Elements of %2 without their own thread: %1")
                     .arg(wholeNumber(uncoveredElements()), buffer);
    if (lines.size() == 2)
        lines << QCoreApplication::translate("Coverage", "One thread for each element of %1").arg(buffer);
    return lines.join('\n');
}

} // namespace wg::ui
