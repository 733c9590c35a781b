#include "ui/editor/Occurrences.h"

#include "ui/editor/Assist.h"
#include "ui/editor/CodeView.h"

#include <QTimer>

namespace wg::ui {
namespace {

void shadeUsesOfName(const CodeView &view)
{
    constexpr size_t mostUses = 500;
    view.clearIndicator(CodeView::Occurrence);
    const std::string_view text = view.allText();
    const std::string_view name = wordAt(text, view.caret());
    const QString word = QString::fromUtf8(QByteArrayView(name));
    if (name.empty() || languageKeywords().contains(word) || typeNames().contains(word))
        return;
    std::vector<long> uses;
    for (size_t at = text.find(name); at != std::string_view::npos && uses.size() < mostUses;
         at = text.find(name, at + name.size())) {
        if (wordAt(text, at) == name)
            uses.push_back(long(at));
    }
    for (size_t use = 0; uses.size() > 1 && use < uses.size(); ++use)
        view.fillIndicator(CodeView::Occurrence, uses[use], uses[use] + long(name.size()));
}

} // namespace

void markOccurrences(CodeView &view)
{
    auto *rest = new QTimer(&view);
    rest->setSingleShot(true);
    rest->setInterval(250);
    QObject::connect(rest, &QTimer::timeout, &view, [&view] { shadeUsesOfName(view); });
    QObject::connect(&view, &CodeView::cursorPositionChanged, rest, qOverload<>(&QTimer::start));
    QObject::connect(&view, &CodeView::textChanged, rest, qOverload<>(&QTimer::start));
}

} // namespace wg::ui
