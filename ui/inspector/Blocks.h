#pragma once

#include "core/cells/Plane.h"

#include <QLineF>
#include <QList>
#include <QSizeF>

namespace wg::ui {

/// The lines between a launch's blocks inside `visible`, in cells, if each thread has one item and x runs along a row.
/// Those that would stand closer than `finest` are left out.
QList<QLineF> blockBoundaries(const cells::Plane &plane, const run::Launch &launch, const cells::Rect &visible,
                              QSizeF finest);

/// How to wrap a buffer of one dimension: as the matrix that a two-dimensional launch suggests, or else as a square.
uint64_t naturalRowLength(uint64_t elements, const std::vector<run::Launch> &launches);

} // namespace wg::ui
