#pragma once

#include "core/cells/Plane.h"

#include <QObject>

#include <array>
#include <map>

class QComboBox;
class QLayout;
class QSpinBox;

namespace wg::ui {

/// The controls that lay a buffer on a plane: the field, the slice and the row length. They remember each buffer's.
class SliceControls : public QObject
{
    Q_OBJECT

public:
    struct Choice {
        buffer::Layout layout;
        int axes = 0;
        int field = 0; ///< 0 for all, and else the component after it.
        buffer::Shape position;
        int rowLength = 0;
    };
    using Choices = std::map<std::string, Choice>; ///< By buffer.

    /// Adds its widgets to the layout, and hides those that do not apply.
    SliceControls(QLayout *layout, QObject *parent);

    void setBuffer(const run::Buffer &buffer);
    const Choices &choices() const { return m_choices; }
    /// Call setBuffer() next.
    void setChoices(Choices choices);
    /// `rowLength` holds for a buffer of one dimension, unless the user has chosen another.
    cells::Slicing slicing(uint64_t rowLength) const;
    /// Goes to the slice and the field that hold this cell, without a changed().
    void include(cells::Cell cell);

signals:
    void changed();

private:
    void showChoice();
    void readChoice();

    QComboBox *m_field;
    QComboBox *m_axes;
    std::array<QSpinBox *, buffer::maxDimensions> m_indices{};
    QSpinBox *m_rowLength;
    Choices m_choices;
    Choice *m_choice = nullptr;
    std::vector<cells::Slicing> m_arrangements; ///< One for each entry of m_axes.
    bool m_isSyncing = false;
};

} // namespace wg::ui
