#include "ui/inspector/SliceControls.h"

#include <QComboBox>
#include <QLayout>
#include <QScopedValueRollback>
#include <QSpinBox>

#include <climits>

namespace wg::ui {
namespace {

constexpr std::array<char, buffer::maxDimensions> indexNames{'i', 'j', 'k', 'l'};

/// The ways to lay a buffer of this shape on a plane, the likeliest first.
std::vector<cells::Slicing> arrangementsOf(const buffer::Layout &layout)
{
    const buffer::Shape &shape = layout.shape;
    const size_t rank = shape.size();
    if (rank < 2)
        return {{}};
    std::vector<cells::Slicing> result;
    for (size_t column = rank - 1; column > 0; --column) {
        for (size_t row = column; row-- > 0;)
            result.push_back({row, column});
    }
    if (rank == 2)
        return result;

    const auto couldBeColours = [&](size_t axis) {
        return layout.type.components.size() == 1 && (shape[axis] == 3 || shape[axis] == 4);
    };
    if (couldBeColours(rank - 3))
        result.insert(result.begin() + 1, {rank - 2, rank - 1, rank - 3});
    if (couldBeColours(rank - 1)) {
        const bool isPicture = shape[rank - 3] > 4 && shape[rank - 2] > 4;
        result.insert(result.begin() + (isPicture ? 0 : 1), {rank - 3, rank - 2, rank - 1});
    }
    result.push_back({.rowLength = shape.back()});
    return result;
}

bool isSliced(const cells::Slicing &slicing, size_t axis)
{
    return slicing.rowAxis && axis != slicing.rowAxis && axis != slicing.columnAxis && axis != slicing.channelAxis;
}

QString arrangementName(const cells::Slicing &slicing, size_t rank)
{
    if (!slicing.rowAxis)
        return SliceControls::tr("All slices, stacked");
    QString name;
    for (size_t axis = 0; axis < rank; ++axis) {
        name += '[' +
                (axis == slicing.rowAxis       ? SliceControls::tr("row")
                 : axis == slicing.columnAxis  ? SliceControls::tr("column")
                 : axis == slicing.channelAxis ? SliceControls::tr("colour")
                                               : QString(indexNames[axis])) +
                ']';
    }
    return name;
}

} // namespace

SliceControls::SliceControls(QLayout *layout, QObject *parent)
    : QObject(parent), m_field(new QComboBox), m_axes(new QComboBox), m_rowLength(new QSpinBox)
{
    const auto add = [layout](QWidget *widget, const QString &name) {
        widget->setAccessibleName(name);
        widget->setToolTip(name);
        layout->addWidget(widget);
        widget->hide();
    };
    add(m_rowLength, tr("Elements in each row, or 0 to have it chosen"));
    m_rowLength->setSpecialValueText(tr("Columns: auto"));
    m_rowLength->setKeyboardTracking(false);
    m_rowLength->setButtonSymbols(QAbstractSpinBox::NoButtons);
    m_rowLength->setPrefix(tr("Columns: "));
    m_rowLength->setFixedWidth(m_rowLength->fontMetrics().horizontalAdvance(tr("Columns: 0000")) + 14);
    connect(m_rowLength, &QSpinBox::valueChanged, this, &SliceControls::readChoice);
    add(m_field, tr("Field"));
    add(m_axes, tr("Dimensions that run down and across"));
    for (QComboBox *box : {m_field, m_axes}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        box->setMinimumWidth(60);
        connect(box, &QComboBox::currentIndexChanged, this, &SliceControls::readChoice);
    }
    for (size_t axis = 0; axis < m_indices.size(); ++axis) {
        m_indices[axis] = new QSpinBox;
        m_indices[axis]->setPrefix(QStringLiteral("%1 = ").arg(indexNames[axis]));
        add(m_indices[axis], tr("Slice along dimension %1").arg(axis + 1));
        connect(m_indices[axis], &QSpinBox::valueChanged, this, &SliceControls::readChoice);
    }
}

void SliceControls::setBuffer(const run::Buffer &buffer)
{
    const QScopedValueRollback syncing(m_isSyncing, true);
    const buffer::Layout &layout = buffer.layout;
    Choice &choice = m_choices[buffer.name];
    if (&choice == m_choice && choice.layout == layout)
        return;
    m_choice = &choice;
    m_arrangements = arrangementsOf(layout);
    if (choice.layout != layout) {
        // A new buffer opens at its first mistake.
        const uint64_t first = buffer.diff ? buffer.diff->firstIndex.value_or(0) : 0;
        choice = {.layout = layout, .position = buffer::position(layout.shape, first)};
    }

    m_axes->clear();
    for (const cells::Slicing &arrangement : m_arrangements)
        m_axes->addItem(arrangementName(arrangement, layout.shape.size()));
    m_field->clear();
    m_field->addItem(tr("All fields"));
    for (const buffer::Component &component : layout.type.components)
        m_field->addItem('.' + QString::fromStdString(component.name));
    showChoice();
}

void SliceControls::setChoices(Choices choices)
{
    m_choices = std::move(choices);
    m_choice = nullptr;
}

cells::Slicing SliceControls::slicing(uint64_t rowLength) const
{
    cells::Slicing slicing = m_arrangements[m_choice->axes];
    slicing.position = m_choice->position;
    if (m_choice->layout.shape.size() == 1)
        slicing.rowLength = m_choice->rowLength > 0 ? m_choice->rowLength : rowLength;
    if (m_choice->field > 0)
        slicing.component = m_choice->field - 1;
    return slicing;
}

void SliceControls::include(cells::Cell cell)
{
    const buffer::Shape position = buffer::position(m_choice->layout.shape, cell.element);
    for (size_t axis = 0; axis < position.size(); ++axis) {
        if (isSliced(m_arrangements[m_choice->axes], axis))
            m_choice->position[axis] = position[axis];
    }
    if (m_choice->field > 0)
        m_choice->field = int(cell.component) + 1;
    showChoice();
}

void SliceControls::showChoice()
{
    const QScopedValueRollback syncing(m_isSyncing, true);
    const buffer::Layout &layout = m_choice->layout;
    m_field->setVisible(layout.type.components.size() > 1);
    m_field->setCurrentIndex(m_choice->field);
    m_axes->setVisible(layout.shape.size() > 2);
    m_axes->setCurrentIndex(m_choice->axes);
    m_rowLength->setVisible(layout.shape.size() == 1 && layout.count() > 1);
    m_rowLength->setMaximum(int(std::min<uint64_t>(layout.count(), INT_MAX)));
    m_rowLength->setValue(m_choice->rowLength);
    for (size_t axis = 0; axis < m_indices.size(); ++axis) {
        const bool exists = axis < layout.shape.size();
        m_indices[axis]->setVisible(exists && isSliced(m_arrangements[m_choice->axes], axis));
        m_indices[axis]->setMaximum(exists ? int(std::min<uint64_t>(layout.shape[axis] - 1, INT_MAX)) : 0);
        m_indices[axis]->setValue(exists ? int(m_choice->position[axis]) : 0);
    }
}

void SliceControls::readChoice()
{
    if (m_isSyncing || !m_choice)
        return;
    m_choice->axes = m_axes->currentIndex();
    m_choice->field = m_field->currentIndex();
    m_choice->rowLength = m_rowLength->value();
    for (size_t axis = 0; axis < m_choice->position.size(); ++axis)
        m_choice->position[axis] = m_indices[axis]->value();
    showChoice();
    emit changed();
}

} // namespace wg::ui
