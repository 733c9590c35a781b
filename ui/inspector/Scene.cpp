#include "ui/inspector/Scene.h"

#include <algorithm>

namespace wg::ui {

std::shared_ptr<const cells::Subject> Scene::find(const std::string &name) const
{
    const auto found = std::ranges::find(subjects, name, [](const auto &subject) { return subject->buffer.name; });
    if (found != subjects.end())
        return *found;
    const auto lit = std::ranges::find(highlights, QString::fromStdString(name), &Highlight::buffer);
    return lit == highlights.end() ? nullptr : lit->subject;
}

bool Scene::holds(const NamedCell &cell) const
{
    const auto subject = find(cell.buffer);
    return subject && cell.cell.element < subject->buffer.layout.count() &&
           cell.cell.component < subject->buffer.layout.type.components.size();
}

const cells::Subject &Scene::mostTelling() const
{
    return **std::ranges::max_element(subjects, {}, [](const auto &subject) {
        const run::Buffer &buffer = subject->buffer;
        return std::tuple(buffer.diff && buffer.diff->mismatches > 0, bool(buffer.diff),
                          buffer.device != buffer.before);
    });
}

std::vector<int64_t> elementsOf(const Finding &finding, const run::Buffer &buffer)
{
    if (finding.buffer != buffer.name)
        return {};

    std::vector<int64_t> elements = finding.cells;
    if (finding.index)
        elements.insert(elements.begin(), *finding.index);
    for (int64_t &element : elements)
        element = std::clamp<int64_t>(element, 0, int64_t(buffer.layout.count()) - 1);
    elements.erase(std::unique(elements.begin(), elements.end()), elements.end());
    return elements;
}

} // namespace wg::ui
