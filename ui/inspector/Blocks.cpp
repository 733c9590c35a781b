#include "ui/inspector/Blocks.h"

#include <bit>
#include <cmath>

namespace wg::ui {
namespace {

bool isPlanar(const run::Launch &launch)
{
    return launch.block.y > 1 || launch.grid.y > 1;
}

uint64_t roundUp(uint64_t value, uint64_t step)
{
    return (value + step - 1) / step * step;
}

} // namespace

QList<QLineF> blockBoundaries(const cells::Plane &plane, const run::Launch &launch, const cells::Rect &visible,
                              QSizeF finest)
{
    QList<QLineF> lines;
    const uint64_t right = visible.x + visible.width;
    const uint64_t bottom = visible.y + visible.height;
    const uint64_t columns = plane.columns();
    const uint64_t width = launch.block.x * plane.lanes();
    if (width == 0 || launch.block.y == 0)
        return lines;
    const uint64_t start = plane.slicing().channelAxis ? 0 : plane.cellAt(0).element * plane.lanes();

    if (isPlanar(launch) || (start % width == 0 && (columns % width == 0 || width % columns == 0))) {
        const uint64_t height = isPlanar(launch) ? launch.block.y : std::max<uint64_t>(1, width / columns);
        for (uint64_t x = roundUp(visible.x, width); x <= right && double(width) >= finest.width(); x += width)
            lines.append(QLineF(x, visible.y, x, bottom));
        for (uint64_t y = roundUp(visible.y, height); y <= bottom && double(height) >= finest.height(); y += height)
            lines.append(QLineF(visible.x, y, right, y));
        return lines;
    }

    // A line of blocks runs through the rows like sentences through a page.
    if (!plane.isContiguous() || finest.height() > double(std::max<uint64_t>(1, width / columns)) ||
        finest.width() > double(width))
        return lines;
    for (uint64_t y = visible.y; y < bottom; ++y) {
        const uint64_t first = start + y * columns;
        const uint64_t end = std::min(first + columns, start + plane.size());
        if (width < columns)
            lines.append(QLineF(visible.x, y, right, y));
        for (uint64_t at = roundUp(first + (width < columns ? visible.x : 0), width); at < end; at += width) {
            const uint64_t x = at - first;
            if (width < columns && x > right)
                break;
            lines.append(QLineF(x, y, x, y + 1));
            if (width > columns) {
                const uint64_t corner = std::clamp(x, visible.x, right);
                lines << QLineF(corner, y, right, y) << QLineF(visible.x, y + 1, corner, y + 1);
            }
        }
    }
    return lines;
}

uint64_t naturalRowLength(uint64_t elements, const std::vector<run::Launch> &launches)
{
    for (const run::Launch &launch : launches) {
        if (!isPlanar(launch))
            continue;
        // A grid is rounded up to whole blocks, so the matrix ends somewhere in the last of them.
        const auto endsInLastBlock = [](uint64_t extent, uint64_t blocks, uint64_t threads) {
            return extent > 0 && (extent - 1) / threads + 1 == blocks;
        };
        const auto side = uint64_t(std::sqrt(double(elements)));
        if (side * side == elements && launch.grid.x * launch.block.x == launch.grid.y * launch.block.y)
            return side;
        for (uint64_t width = uint64_t{launch.grid.x} * launch.block.x;
             endsInLastBlock(width, launch.grid.x, launch.block.x); --width) {
            if (elements % width == 0 && endsInLastBlock(elements / width, launch.grid.y, launch.block.y))
                return width;
        }
    }
    return elements <= 8 ? elements : std::bit_ceil(uint64_t(std::ceil(std::sqrt(double(elements)))));
}

} // namespace wg::ui
