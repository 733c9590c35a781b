#include "ui/launch/AxisFields.h"

#include "ui/common/Widgets.h"

#include <QLabel>
#include <QLineEdit>

#include <numeric>

namespace wg::ui {

AxisFields::AxisFields(const Fields &fields) : m_fields(fields)
{
    for (size_t axis = 0; axis < fields.size(); ++axis) {
        const QString letter(QChar("xyz"[axis]));
        fields[axis]->setParent(this);
        fields[axis]->setPlaceholderText(letter);
        m_letters[axis] = mutedLabel(letter);
        m_letters[axis]->setParent(this);
    }
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    arrange();
}

void AxisFields::arrange()
{
    constexpr int gap = 3;
    const int rowHeight = m_fields[0]->sizeHint().height();
    const int letterWidth = fontMetrics().horizontalAdvance('x') + 2 * gap;
    std::array<int, 3> needs{};
    for (size_t axis = 0; axis < needs.size(); ++axis)
        needs[axis] = std::max(24, fontMetrics().horizontalAdvance(m_fields[axis]->text()) + 12);

    // Each row is the fields from one axis up to the next row's. An empty z needs no row of its own.
    const auto roomLeft = [&](size_t first, size_t end, int indent) {
        return width() - indent - std::accumulate(needs.begin() + first, needs.begin() + end, 0) -
               gap * int(end - first - 1);
    };
    const bool isOneRow = roomLeft(0, 3, 0) >= 0 || (m_fields[1]->text().isEmpty() && m_fields[2]->text().isEmpty());
    const std::vector<size_t> starts = isOneRow                        ? std::vector<size_t>{0, 3}
                                       : m_fields[2]->text().isEmpty() ? std::vector<size_t>{0, 1, 3}
                                                                       : std::vector<size_t>{0, 1, 2, 3};
    const int indent = isOneRow ? 0 : letterWidth;

    int top = 0;
    for (size_t row = 0; row + 1 < starts.size(); ++row, top += rowHeight + gap) {
        const size_t first = starts[row];
        const size_t end = starts[row + 1];
        const auto takesRoom = [&](size_t axis) { return axis == first || !m_fields[axis]->text().isEmpty(); };
        int room = roomLeft(first, end, indent);
        int takers = 0;
        for (size_t axis = first; axis < end; ++axis)
            takers += takesRoom(axis);
        int left = indent;
        for (size_t axis = first; axis < end; ++axis) {
            const int share = takesRoom(axis) ? room / takers-- : 0;
            room -= share;
            m_fields[axis]->setGeometry(left, top, needs[axis] + share, rowHeight);
            m_letters[axis]->setGeometry(0, top, letterWidth, rowHeight);
            m_letters[axis]->setVisible(!isOneRow && axis == first);
            left += needs[axis] + share + gap;
        }
    }
    setFixedHeight(top - gap);
}

} // namespace wg::ui
