#pragma once

#include "core/replay/Query.h"

#include <QString>

class QComboBox;
class QLabel;
class QWidget;

namespace wg::ui {

/// A plain label that gives way when there is no room for it.
QLabel *elidingLabel(const QString &accessibleName);
/// A splitter of these widgets, each with its share of the width.
QWidget *sideBySide(std::initializer_list<std::pair<QWidget *, int>> parts);
/// "12", or "kernels.cuh:12".
QString lineText(const replay::Place &place);

/// What to light up in the buffers: `first`, or all the cells of a thread, a warp or a block.
QComboBox *extentChoice(const QString &first);
std::optional<replay::FootprintQuery::Extent> extentOf(const QComboBox &choice);

} // namespace wg::ui
