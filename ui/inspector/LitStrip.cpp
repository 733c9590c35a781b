#include "ui/inspector/LitStrip.h"

#include "ui/common/Numbers.h"
#include "ui/common/Widgets.h"
#include "ui/inspector/Pane.h"

#include <QBoxLayout>
#include <QLabel>

namespace wg::ui {

LitStrip::LitStrip(const Scene &scene) : m_scene(scene)
{
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(2);
    hide();
}

LitStrip::Preview &LitStrip::preview(size_t index)
{
    if (index < m_previews.size())
        return m_previews[index];
    Preview &made =
        m_previews.emplace_back(Preview{new QWidget, plainLabel({}), new Pane(m_scene, Pane::Role::Preview)});
    made.caption->setContentsMargins(8, 2, 4, 2);
    made.caption->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto *column = new QVBoxLayout(made.box);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(made.caption);
    column->addWidget(made.pane, 1);
    static_cast<QBoxLayout *>(layout())->addWidget(made.box, 1);
    connect(made.pane, &Pane::picked, this, [this, pane = made.pane](cells::Cell cell) {
        const std::string name = pane->view()->plane().buffer().name;
        const auto lit = std::ranges::find(m_scene.highlights, QString::fromStdString(name), &Highlight::buffer);
        if (const auto onPicked = lit == m_scene.highlights.end() ? nullptr : lit->onPicked)
            onPicked(cell.element);
        else
            emit picked({name, cell});
    });
    return made;
}

void LitStrip::refresh(const std::vector<std::string> &buffersInView)
{
    constexpr size_t mostPreviews = 3;
    std::vector<std::string> taken = buffersInView;
    size_t used = 0;
    for (const Highlight &highlight : m_scene.highlights) {
        const std::string name = highlight.buffer.toStdString();
        if (used == mostPreviews || highlight.elements.empty() || std::ranges::count(taken, name))
            continue;
        const NamedCell first{name, {uint64_t(highlight.elements.front())}};
        if (!m_scene.holds(first))
            continue;
        taken.push_back(name);
        const Preview &shown = preview(used++);
        shown.caption->setText((highlight.kind == Highlight::Kind::Read ? tr("%1: %2 read") : tr("%1: %2 written"))
                                   .arg(highlight.buffer, countText(highlight.elements.size())));
        shown.pane->showSliceOf(first);
        shown.box->show();
    }
    for (size_t i = used; i < m_previews.size(); ++i) {
        m_previews[i].box->hide();
        m_previews[i].pane->forget();
    }
    setVisible(used > 0);
}

} // namespace wg::ui
