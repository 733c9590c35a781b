#include "ui/inspector/TableView.h"

#include "ui/inspector/CellTable.h"
#include "ui/inspector/CellText.h"
#include "ui/inspector/TableModel.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QVBoxLayout>

namespace wg::ui {

TableView::TableView() : m_model(new TableModel(this)), m_table(new CellTable(this, m_model))
{
    m_table->setAccessibleName(tr("Table of values"));
    setFocusPolicy(Qt::NoFocus); // First, since a policy is passed on to the proxy.
    setFocusProxy(m_table);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(m_table);

    connect(m_model, &TableModel::fetched, m_table->viewport(), qOverload<>(&QWidget::update));
    const auto forCell = [this](auto action) {
        return [this, action](const QModelIndex &index) {
            if (!m_isSyncing && index.isValid() && m_model->positionOf(index) < plane().size())
                action(m_model->positionOf(index));
        };
    };
    const auto pickCell = forCell([this](uint64_t position) {
        if (current() != position)
            pick(position);
    });
    connect(m_table->selectionModel(), &QItemSelectionModel::currentChanged, this, pickCell);
    connect(m_table, &QTableView::pressed, this, pickCell);
    connect(m_table, &QTableView::doubleClicked, this,
            forCell([this](uint64_t position) { emit activated(position); }));
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &TableView::readSelection);
    for (QScrollBar *bar : {m_table->horizontalScrollBar(), m_table->verticalScrollBar()}) {
        connect(bar, &QScrollBar::sliderReleased, this, &TableView::turnPageAtEdge);
        connect(bar, &QScrollBar::valueChanged, this, [this, bar] {
            if (m_isSyncing || !hasContent())
                return;
            if (!bar->isSliderDown())
                QMetaObject::invokeMethod(this, &TableView::turnPageAtEdge, Qt::QueuedConnection);
            emit placeChanged();
        });
    }
}

int TableView::columnWidth(const buffer::ElementType &type, buffer::Notation notation)
{
    int characters = 5;
    const std::array<std::byte, 8> zero{};
    for (const buffer::Component &component : type.components) {
        const int bytes = int(buffer::byteSize(component.scalar));
        characters = std::max(characters, notation != buffer::Notation::Decimal
                                              ? int(buffer::format(component.scalar, zero.data(), notation).size())
                                          : buffer::isFloat(component.scalar) ? 6 + std::min(bytes, 6)
                                                                              : 3 + std::min(bytes, 4));
    }
    return CellTable::widthFor(characters);
}

void TableView::changed(Change change)
{
    const QScopedValueRollback syncing(m_isSyncing, true);
    if (change != Change::Overlay) {
        const QPointF kept = change == Change::Shape ? QPointF() : corner();
        m_model->show(content().overview, look().notation, uint64_t(kept.x()), uint64_t(kept.y()));
        reload();
        scrollTo(kept);
    }
    showSelection();
    m_table->viewport()->update();
}

void TableView::hideEvent(QHideEvent * /*event*/)
{
    // The model would otherwise keep the bytes of an old run alive.
    const QScopedValueRollback syncing(m_isSyncing, true);
    if (!hasContent())
        m_model->show({}, {}, 0, 0);
}

void TableView::reload()
{
    int width = columnWidth(plane().buffer().layout.type, look().notation);
    const double largest = content().overview->range().magnitude();
    if (plane().holdsIntegers() && largest > 0)
        width = std::max(width, CellTable::widthFor(int(std::log10(largest)) + 2));
    m_table->horizontalHeader()->setDefaultSectionSize(width);
    const QString lastRow = CellText::rowLabel(plane(), plane().rows() - 1);
    m_table->verticalHeader()->setFixedWidth(fontMetrics().horizontalAdvance(lastRow) + 3 * CellTable::padding);
    m_table->doItemsLayout();
}

void TableView::showSelection()
{
    QItemSelectionModel *chosen = m_table->selectionModel();
    const QModelIndex index = current() ? m_model->indexOf(*current()) : QModelIndex();
    m_table->setAutoScroll(false);
    chosen->setCurrentIndex(index, QItemSelectionModel::NoUpdate);
    m_table->setAutoScroll(true);
    QItemSelection wanted(index, index);
    if (const auto rect = selection()) {
        const uint64_t first = rect->y * plane().columns() + rect->x;
        wanted = {m_model->indexOf(first),
                  m_model->indexOf(first + (rect->height - 1) * plane().columns() + rect->width - 1)};
    }
    chosen->select(wanted, QItemSelectionModel::ClearAndSelect);
}

void TableView::readSelection()
{
    if (m_isSyncing)
        return;
    QRect bounds;
    for (const QItemSelectionRange &range : m_table->selectionModel()->selection())
        bounds |= QRect(range.left(), range.top(), range.width(), range.height());
    select(cells::Rect{m_model->page().x + bounds.x(), m_model->page().y + bounds.y(), uint64_t(bounds.width()),
                       uint64_t(bounds.height())});
}

void TableView::turnPageAtEdge()
{
    const auto isAtEnd = [](const QScrollBar *bar, uint64_t extent) {
        return extent > TableModel::pageSide && (bar->value() == bar->minimum() || bar->value() == bar->maximum());
    };
    if (hasContent() && (isAtEnd(m_table->horizontalScrollBar(), plane().columns()) ||
                         isAtEnd(m_table->verticalScrollBar(), plane().rows())))
        changed(Change::Values);
}

QPointF TableView::corner() const
{
    const auto along = [](const QHeaderView *header) {
        return double(header->offset()) / header->defaultSectionSize();
    };
    return {double(m_model->page().x) + along(m_table->horizontalHeader()),
            double(m_model->page().y) + along(m_table->verticalHeader())};
}

QSizeF TableView::cellsInView() const
{
    return {double(m_table->viewport()->width()) / m_table->horizontalHeader()->defaultSectionSize(),
            double(m_table->viewport()->height()) / m_table->verticalHeader()->defaultSectionSize()};
}

void TableView::scrollTo(QPointF corner)
{
    const QScopedValueRollback syncing(m_isSyncing, true);
    const auto column = uint64_t(std::clamp(corner.x(), 0.0, double(plane().columns() - 1)));
    const auto row = uint64_t(std::clamp(corner.y(), 0.0, double(plane().rows() - 1)));
    const uint64_t lastColumn = std::min(column + uint64_t(cellsInView().width()) + 1, plane().columns() - 1);
    const uint64_t lastRow = std::min(row + uint64_t(cellsInView().height()) + 1, plane().rows() - 1);
    if (!m_model->indexOf(row * plane().columns() + column).isValid() ||
        !m_model->indexOf(lastRow * plane().columns() + lastColumn).isValid()) {
        m_model->show(content().overview, look().notation, column, row);
        reload();
        showSelection();
    }
    const cells::Rect &page = m_model->page();
    m_table->horizontalScrollBar()->setValue(
        qRound((corner.x() - double(page.x)) * m_table->horizontalHeader()->defaultSectionSize()));
    m_table->verticalScrollBar()->setValue(
        qRound((corner.y() - double(page.y)) * m_table->verticalHeader()->defaultSectionSize()));
}

void TableView::reveal(uint64_t position)
{
    const QPointF cell(double(position % plane().columns()), double(uint64_t(position / plane().columns())));
    const QRectF view(corner(), cellsInView());
    QPointF wanted = view.topLeft();
    if (cell.x() < view.left() || cell.x() + 1 > view.right())
        wanted.setX(std::min(cell.x(), std::ceil(cell.x() - view.width() / 2)));
    if (cell.y() < view.top() || cell.y() + 1 > view.bottom())
        wanted.setY(std::min(cell.y(), std::ceil(cell.y() - view.height() / 2)));
    scrollTo(wanted);
}

Place TableView::place() const
{
    const QPointF centre = QRectF(corner(), cellsInView()).center();
    return {Place::Kind::Table, {centre.x() / double(plane().columns()), centre.y() / double(plane().rows())}};
}

void TableView::setPlace(const Place &place)
{
    if (place.kind == Place::Kind::Table || (place.kind == Place::Kind::Grid && place.scale > 0)) {
        scrollTo({place.centre.x() * double(plane().columns()) - cellsInView().width() / 2,
                  place.centre.y() * double(plane().rows()) - cellsInView().height() / 2});
    }
}

} // namespace wg::ui
