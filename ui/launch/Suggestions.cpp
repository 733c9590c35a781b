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

lab::SwapDirective suggestSwap(const lab::Plan &plan)
{
    for (auto first = plan.buffers.begin(); first != plan.buffers.end(); ++first) {
        const auto second = std::ranges::find(first + 1, plan.buffers.end(), first->layout, &lab::Buffer::layout);
        if (second != plan.buffers.end())
            return {{first->name}, {second->name}};
    }
    return {};
}

std::vector<size_t> launchDirectives(const lab::Lab &lab)
{
    std::vector<size_t> indices;
    for (size_t index = 0; index < lab.directives.size(); ++index) {
        if (lab.directives[index].as<lab::LaunchDirective>())
            indices.push_back(index);
    }
    return indices;
}

OuterSteps outerSteps(const lab::Lab &lab)
{
    OuterSteps steps;
    int depth = 0;
    for (size_t index = 0; index < lab.directives.size(); ++index) {
        const lab::Directive &directive = lab.directives[index];
        const bool isStep = depth == 0 && (directive.as<lab::LaunchDirective>() || directive.as<lab::SwapDirective>());
        if (isStep || (directive.as<lab::RepeatDirective>() && depth++ == 0))
            steps.starts.push_back(index);
        if (isStep || (directive.as<lab::EndDirective>() && depth > 0 && --depth == 0))
            steps.ends.push_back(index);
    }
    steps.starts.resize(steps.ends.size());
    return steps;
}

QString labPath(const QString &labFolder, const QString &path)
{
    const QString relative = QDir(labFolder).relativeFilePath(path);
    return labFolder.isEmpty() || relative.startsWith("../") ? path : relative;
}

} // namespace wg::ui
