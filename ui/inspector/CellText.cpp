#include "ui/inspector/CellText.h"

#include "core/buffer/CellName.h"
#include "core/cells/Remote.h"
#include "ui/common/Numbers.h"

#include <QRegularExpression>

namespace wg::ui {
namespace {

const QString partSeparator = QStringLiteral("  ·  ");

QString storedText(const run::Buffer &buffer, const run::Values &values, cells::Cell cell, buffer::Notation notation)
{
    return QString::fromStdString(buffer.view(values).format(cell.element, cell.component, notation));
}

QString differenceText(const run::Buffer &buffer, const run::Values &from, const run::Values &less, cells::Cell cell)
{
    const buffer::Scalar scalar = buffer.layout.type.components[cell.component].scalar;
    const std::byte *first = buffer.view(from).at(cell.element, cell.component);
    const std::byte *second = buffer.view(less).at(cell.element, cell.component);
    const buffer::Number a = buffer::load(scalar, first);
    const buffer::Number b = buffer::load(scalar, second);
    if (buffer::isFloat(scalar))
        return a == b ? QStringLiteral("0") : QString::number(buffer::toDouble(a) - buffer::toDouble(b), 'g', 6);
    // A double cannot hold every difference of 64-bit integers.
    return (a < b ? "-" : "") + QString::number(buffer::ulpDistance(scalar, first, second));
}

} // namespace

QString CellText::value(const cells::Plane &plane, uint64_t position, buffer::Notation notation)
{
    if (position >= plane.size() || !plane.values())
        return {};
    if (!plane.isAtHand(position))
        return QStringLiteral("…");
    const cells::Cell cell = plane.cellAt(position);
    return plane.isDifference() ? differenceText(plane.buffer(), plane.values(), plane.reference(), cell)
                                : storedText(plane.buffer(), plane.values(), cell, notation);
}

QString CellText::name(const run::Buffer &buffer, cells::Cell cell)
{
    const std::string &field = buffer.layout.type.components[cell.component].name;
    return QString::fromStdString(buffer::cellName(buffer.name, buffer.layout.shape, cell.element) +
                                  (field.empty() ? "" : "." + field));
}

QString CellText::describe(const cells::Subject &subject, cells::Cell cell, buffer::Notation notation)
{
    const run::Buffer &buffer = subject.buffer;
    const buffer::Scalar scalar = buffer.layout.type.components[cell.component].scalar;
    QStringList parts{name(buffer, cell)};
    if (!cells::hasElement(subject, cell.element))
        return parts.front() + partSeparator + QStringLiteral("…");
    uint8_t marks = 0;
    if (buffer.device) {
        const cells::Plane plane({std::shared_ptr<void>(), &subject}, cells::Source::Device);
        marks = plane.marksAt(*plane.positionOf(cell));
        parts << (marks & cells::NeverWritten ? tr("never written")
                                              : tr("device %1").arg(storedText(buffer, buffer.device, cell, notation)));
    }
    if (buffer.host)
        parts << tr("host %1").arg(storedText(buffer, buffer.host, cell, notation));

    const auto at = [&](const run::Values &values) { return buffer.view(values).at(cell.element, cell.component); };
    const auto differs = [&](const run::Values &values) {
        return values && (!buffer.device || !buffer::matches(scalar, at(buffer.device), at(values), {}));
    };
    if (subject.has(cells::Source::Difference) && !(marks & cells::NeverWritten)) {
        const bool isFinite = !(marks & (cells::NotANumber | cells::Infinite)) &&
                              std::isfinite(buffer::toDouble(buffer::load(scalar, at(buffer.host))));
        QString gap = differenceText(buffer, buffer.device, buffer.host, cell);
        // ULP tell something only of an error that rounding could have made.
        const uint64_t ulp = isFinite ? buffer::ulpDistance(scalar, at(buffer.device), at(buffer.host)) : 0;
        if (buffer::isFloat(scalar) && ulp > 0 && ulp < 100'000)
            gap = tr("%1 (%2 ULP)").arg(gap, countText(ulp));
        if (marks & cells::Mismatch)
            parts << (isFinite ? tr("wrong by %1").arg(gap) : tr("wrong"));
        else
            parts << (differs(buffer.host) ? tr("off by %1, within tolerance").arg(gap) : tr("equal"));
    }
    if (differs(buffer.before))
        parts << tr("started as %1").arg(storedText(buffer, buffer.before, cell, notation));
    const bool knowsPrevious = subject.previous && (!buffer.device || subject.has(cells::Source::Change)) &&
                               buffer.view(subject.previous).has(cell.element);
    if (knowsPrevious && differs(subject.previous) &&
        !buffer.view(subject.previous).isPoison(cell.element, cell.component))
        parts << tr("was %1 last run").arg(storedText(buffer, subject.previous, cell, notation));
    return parts.join(partSeparator);
}

QString CellText::describe(const cells::Summary &summary)
{
    if (summary.count == 0)
        return tr("No finite values");
    QStringList parts{tr("Count %1").arg(countText(summary.count)),
                      tr("min %1").arg(briefText(summary.range.low, 6)),
                      tr("max %1").arg(briefText(summary.range.high, 6)),
                      tr("mean %1").arg(briefText(summary.mean(), 6)),
                      tr("deviation %1").arg(briefText(summary.deviation(), 6)),
                      tr("sum %1").arg(briefText(summary.sum, 6))};
    if (const uint64_t wrong = summary.marks.of(cells::Mismatch))
        parts << tr("%1 differ from the host").arg(countText(wrong));
    // A line may break between two figures, but not inside one.
    return parts.replaceInStrings(QStringLiteral(" "), QChar(QChar::Nbsp)).join(partSeparator);
}

QString CellText::describe(const run::Buffer &buffer)
{
    QString declaration =
        QString::fromStdString(buffer.layout.type.name + " " + buffer.name + buffer::subscripts(buffer.layout.shape));
    if (!buffer.diff)
        return declaration;
    const buffer::Diff &diff = *buffer.diff;
    return declaration + partSeparator +
           (diff.mismatches
                ? tr("%1 of %2 differ from the host").arg(countText(diff.mismatches), countText(diff.elements))
                : tr("matches the host"));
}

QString CellText::rowLabel(const cells::Plane &plane, uint64_t row)
{
    const bool isWrapped = plane.buffer().layout.shape.size() == 1;
    return QString::number(isWrapped ? plane.cellAt(row * plane.columns()).element : row);
}

QString CellText::columnLabel(const cells::Plane &plane, uint64_t column)
{
    const bool isWrapped = plane.buffer().layout.shape.size() == 1;
    QString lane = laneLabel(plane, column % plane.lanes());
    if (isWrapped && plane.columns() == plane.lanes() && !lane.isEmpty())
        return lane;
    return (isWrapped && plane.rows() > 1 ? "+" : "") + QString::number(column / plane.lanes()) + lane;
}

QString CellText::laneLabel(const cells::Plane &plane, uint64_t lane)
{
    const buffer::Layout &layout = plane.buffer().layout;
    const cells::Cell cell = plane.cellAt(lane);
    QString label;
    if (const auto axis = plane.slicing().channelAxis)
        label = QStringLiteral("[%1]").arg(buffer::position(layout.shape, cell.element)[*axis]);
    if (const std::string &field = layout.type.components[cell.component].name; !field.empty())
        label += '.' + QString::fromStdString(field);
    return label;
}

QString CellText::table(const cells::Plane &plane, const cells::Rect &rect, buffer::Notation notation)
{
    QString text;
    for (uint64_t y = 0; y < rect.height; ++y) {
        const uint64_t first = (rect.y + y) * plane.columns() + rect.x;
        for (uint64_t x = 0; x < rect.width && first + x < plane.size(); ++x)
            text += (x > 0 ? "\t" : y > 0 ? "\n" : "") + value(plane, first + x, notation);
    }
    return text;
}

CellText::Target CellText::parseIndex(const QString &text, const run::Buffer &shown,
                                      const std::vector<std::shared_ptr<const cells::Subject>> &subjects)
{
    static const QRegularExpression separators(QStringLiteral(R"([\s,;\[\]()]+)"));
    QStringList words = text.split(separators, Qt::SkipEmptyParts);
    const run::Buffer *buffer = &shown;
    for (const auto &subject : subjects) {
        if (words.value(0).toStdString() == subject->buffer.name) {
            buffer = &subject->buffer;
            words.removeFirst();
            break;
        }
    }

    const QString name = QString::fromStdString(buffer->name);
    const buffer::Shape shape = words.size() == 1 ? buffer::Shape{buffer->layout.count()} : buffer->layout.shape;
    const QString usage = tr("Type an index, such as 17 or %1.").arg(CellText::name(*buffer, {}).section('.', 0, 0));
    if (size_t(words.size()) != shape.size())
        return {.problem = usage};
    uint64_t element = 0;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        bool isNumber = false;
        const uint64_t index = words[qsizetype(axis)].toULongLong(&isNumber);
        if (!isNumber)
            return {.problem = usage};
        if (index >= shape[axis])
            return {.problem =
                        tr("%1 is past the end of %2: the last is %3.").arg(index).arg(name).arg(shape[axis] - 1)};
        element = element * shape[axis] + index;
    }
    return {buffer, element};
}

} // namespace wg::ui
