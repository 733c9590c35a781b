#include "ui/inspector/Legend.h"

#include "ui/common/FlowLayout.h"
#include "ui/common/Numbers.h"
#include "ui/inspector/MarkStyle.h"

#include <QToolButton>

namespace wg::ui {

Legend::Legend()
{
    auto *layout = new FlowLayout(this);
    layout->setSpacing(2);
    for (int kind = 0; kind < cells::markKinds; ++kind) {
        const auto mark = cells::Mark(1 << kind);
        QIcon glyph(markGlyph(mark, 1));
        glyph.addPixmap(markGlyph(mark, 2));
        auto *button = m_buttons[kind] = new QToolButton;
        button->setIcon(glyph);
        button->setIconSize({glyphSide, glyphSide});
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setAutoRaise(true);
        button->setCheckable(true);
        button->setText(markName(mark));
        button->setToolTip(tr("Hide or show these marks"));
        button->setMinimumWidth(40);
        layout->addWidget(button);
        button->hide();
        connect(button, &QToolButton::toggled, this, [this, button](bool isHidden) {
            QFont font = button->font();
            font.setStrikeOut(isHidden);
            button->setFont(font);
            emit changed();
        });
    }
}

void Legend::setCounts(const cells::MarkCounts &counts)
{
    for (int kind = 0; kind < cells::markKinds; ++kind) {
        m_buttons[kind]->setText(tr("%1 %2").arg(countText(counts.drawn[kind]), markName(cells::Mark(1 << kind))));
        m_buttons[kind]->setVisible(counts.drawn[kind] > 0);
    }
}

uint8_t Legend::shownMarks() const
{
    uint8_t mask = 0;
    for (int kind = 0; kind < cells::markKinds; ++kind)
        mask |= m_buttons[kind]->isChecked() ? 0 : 1 << kind;
    return mask;
}

} // namespace wg::ui
