#pragma once

#include "core/cells/Overview.h"

#include <QWidget>

class QToolButton;

namespace wg::ui {

/// The marks that occur, each with its glyph and the count of the cells that show it. A click on one hides it or shows
/// it again.
class Legend : public QWidget
{
    Q_OBJECT

public:
    Legend();

    void setCounts(const cells::MarkCounts &counts);
    uint8_t shownMarks() const;

signals:
    void changed();

private:
    std::array<QToolButton *, cells::markKinds> m_buttons{};
};

} // namespace wg::ui
