#include "ui/launch/Suggestions.h"

#include "core/buffer/DataFile.h"
#include "core/lab/Rewrite.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>

namespace wg::ui {

lab::Part unusedName(const lab::Plan &plan, const std::string &wanted)
{
    std::string name = wanted;
    for (int suffix = 2; plan.findBuffer(name) || std::ranges::count(plan.constants, name, &lab::Constant::name) > 0;
         ++suffix)
        name = wanted + std::to_string(suffix);
    return {name};
}

lab::Part likelyOutput(const lab::Plan &plan)
{
    const auto found = std::ranges::find(plan.buffers, false, &lab::Buffer::isInitialized);
    return {found == plan.buffers.end() ? "" : found->name};
}

lab::BufferDirective suggestBuffer(const lab::Plan &plan)
{
    lab::BufferDirective buffer{.type = {"float"}, .dimensions = {{"1024"}}};
    for (const lab::Directive &directive : plan.lab->directives) {
        if (const auto *last = directive.as<lab::BufferDirective>(); last && !last->dimensions.front().empty())
            buffer = *last;
    }
    buffer.name = unusedName(plan, "data");
    buffer.fill = {"zeros"};
    return buffer;
}

lab::BufferDirective suggestBuffer(const lab::Plan &plan, const QString &labFolder, const QString &path)
{
    const QString name = QFileInfo(path).baseName().replace(QRegularExpression("\\W+"), "_");
    return {.type = {buffer::suggestLayout(path.toStdString()).type.name},
            .name = unusedName(plan, name.contains(QRegularExpression("^[A-Za-z]")) ? name.toStdString() : "data"),
            .fill = {lab::fileExpression(labPath(labFolder, path).toStdString())}};
}

QString labPath(const QString &labFolder, const QString &path)
{
    const QString relative = QDir(labFolder).relativeFilePath(path);
    return labFolder.isEmpty() || relative.startsWith("../") ? path : relative;
}

} // namespace wg::ui
