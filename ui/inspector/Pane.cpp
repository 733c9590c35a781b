#include "ui/inspector/Pane.h"

#include "ui/common/EmptyState.h"
#include "ui/common/FlowLayout.h"
#include "ui/common/Icons.h"
#include "ui/common/Widgets.h"
#include "ui/inspector/Blocks.h"
#include "ui/inspector/CellText.h"
#include "ui/inspector/GridView.h"
#include "ui/inspector/HistogramView.h"
#include "ui/inspector/LineView.h"

#include "ui/inspector/TableView.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QComboBox>
#include <QStackedWidget>
#include <QStandardItemModel>
#include <QToolButton>

namespace wg::ui {
namespace {

using cells::Source;

/// A plane of up to this many cells is read in about a millisecond.
constexpr uint64_t quickCells = 1 << 18;

/// Rows of pixels with three or four bytes each.
bool isPicture(const buffer::Layout &layout)
{
    const size_t fields = layout.type.components.size();
    const bool hasColourAxis = fields == 1 && layout.shape.size() == 3 && layout.shape[0] > 4 && layout.shape[1] > 4;
    const uint64_t colours = hasColourAxis ? layout.shape[2] : layout.shape.size() == 2 ? fields : 0;
    return layout.type.uniformScalar() == buffer::Scalar::U8 && (colours == 3 || colours == 4);
}

QIcon bufferIcon(const run::Buffer &buffer, const std::vector<Finding> &findings)
{
    const bool isWrong = buffer.diff && buffer.diff->mismatches;
    if (!isWrong && std::ranges::count(findings, buffer.name, &Finding::buffer))
        return icon(Severity::Warning);

    if (!buffer.diff)
        return icon("table", &Colors::mutedText);
    return isWrong ? icon(Severity::Error) : icon("ok", &Colors::good);
}

} // namespace

Pane::Pane(const Scene &scene, Role role)
    : m_scene(scene), m_buffers(new QComboBox), m_sources(new QComboBox), m_kinds(new QButtonGroup(this)),
      m_stack(new QStackedWidget), m_waiting(new EmptyState("clock", tr("Reading the buffer…"), {})),
      m_views{new TableView, new GridView(role == Role::Preview ? GridView::Mode::Preview : GridView::Mode::HeatMap),
              new GridView(GridView::Mode::Image), new LineView, new HistogramView},
      m_wantedKinds{Kind::HeatMap, role == Role::Preview ? Kind::HeatMap : Kind::Image}
{
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    QWidget *controls = makeControls();
    layout->addWidget(controls);
    if (role != Role::Full)
        controls->hide();
    layout->addWidget(m_stack, 1);
    m_stack->addWidget(m_waiting);
    m_job.onFailure = [this](const QString &problem) {
        showWaiting(tr("This buffer is out of reach"), problem);
        emit changed();
    };
    for (PlaneView *view : m_views) {
        m_stack->addWidget(view);
        connect(view, &PlaneView::picked, this, [this](quint64 at) { emit picked(m_shown->plane().cellAt(at)); });
        connect(view, &PlaneView::activated, this, [this](quint64 at) { emit activated(m_shown->plane().cellAt(at)); });
        connect(view, &PlaneView::selectionChanged, this, &Pane::changed);
        connect(view, &PlaneView::placeChanged, this, &Pane::placeChanged);
    }
}

QWidget *Pane::makeControls()
{
    auto *bar = new QWidget;
    auto *controls = new FlowLayout(bar);
    controls->setContentsMargins(6, 4, 4, 4);
    m_buffers->setAccessibleName(tr("Buffer"));
    m_buffers->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_buffers->setMinimumWidth(60);
    m_buffers->setMaximumWidth(180);
    controls->addWidget(m_buffers);
    connect(m_buffers, &QComboBox::activated, this, [this] {
        emit used();
        const std::string before = m_bufferName;
        showBuffer(m_buffers->currentText().toStdString());
        emit bufferChosen(before);
    });

    m_sources->setAccessibleName(tr("Values"));
    for (const auto &[name, tip] : {std::pair(tr("Device"), tr("What the kernels left in the buffer")),
                                    std::pair(tr("Host"), tr("What an expect or host line says that it should hold")),
                                    std::pair(tr("Difference"), tr("Device minus host")),
                                    std::pair(tr("Before"), tr("What it held before the first launch")),
                                    std::pair(tr("Changes"), tr("This run minus the previous run"))}) {
        m_sources->addItem(name);
        m_sources->setItemData(m_sources->count() - 1, tip, Qt::ToolTipRole);
    }
    controls->addWidget(m_sources);
    connect(m_sources, &QComboBox::activated, this, [this](int index) {
        emit used();
        m_source = Source(index);
        load();
    });

    auto *kinds = new QWidget;
    auto *row = new QHBoxLayout(kinds);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(0);
    for (const auto &[iconName, name] :
         {std::pair("table", tr("Table")), std::pair("heatmap", tr("Heat map")), std::pair("image", tr("Image")),
          std::pair("plot", tr("Line plot")), std::pair("histogram", tr("Histogram"))}) {
        QToolButton *button = iconButton(iconName, name);
        button->setCheckable(true);
        m_kinds->addButton(button, row->count());
        row->addWidget(button);
    }
    m_kinds->button(int(m_kind))->setChecked(true);
    controls->addWidget(kinds);
    connect(m_kinds, &QButtonGroup::idToggled, this, [this](int id, bool isOn) {
        if (!isOn || Kind(id) == m_kind)
            return;
        emit used();
        m_kind = m_wantedKinds[m_showsPicture] = Kind(id);
        m_owesReveal = true;
        load();
        emit kindChosen();
    });

    m_slices = new SliceControls(controls, this);
    connect(m_slices, &SliceControls::changed, this, [this] {
        emit used();
        load();
    });
    return bar;
}

void Pane::showSubjects()
{
    m_buffers->clear();
    if (m_scene.subjects.empty())
        return forget();
    for (const auto &subject : m_scene.subjects) {
        m_buffers->addItem(bufferIcon(subject->buffer, m_scene.findings), QString::fromStdString(subject->buffer.name));
        m_buffers->setItemData(m_buffers->count() - 1, plainToolTip(CellText::describe(subject->buffer)),
                               Qt::ToolTipRole);
    }
    const run::Buffer &telling = m_scene.mostTelling().buffer;
    if (!m_source)
        m_source = telling.diff && telling.diff->mismatches && !isPicture(telling.layout) ? Source::Difference
                                                                                          : Source::Device;
    showBuffer(m_scene.find(m_bufferName) ? m_bufferName : telling.name);
}

void Pane::showBuffer(const std::string &name)
{
    m_bufferName = name;
    m_buffers->setCurrentText(QString::fromStdString(name));
    const run::Buffer &buffer = m_scene.find(name)->buffer;
    m_slices->setBuffer(buffer);
    m_showsPicture = isPicture(buffer.layout);
    m_kind = m_wantedKinds[m_showsPicture];
    m_kinds->button(int(m_kind))->setChecked(true);
    load();
}

void Pane::showValues(const std::string &buffer, cells::Source source)
{
    m_source = source;
    showBuffer(buffer);
}

void Pane::complement(const Pane &other)
{
    const auto subject = m_scene.find(other.m_bufferName);
    const bool showsDevice = Source(other.m_sources->currentIndex()) == Source::Device;
    m_bufferName = other.m_bufferName;
    m_source = !showsDevice ? Source::Device : subject && subject->has(Source::Host) ? Source::Host : Source::Before;
    m_wantedKinds = other.m_wantedKinds;
    m_owesReveal = true;
    showSubjects();
}

void Pane::setLook(const Look &look)
{
    m_look = look;
    if (m_shown)
        m_shown->setLook(look);
    if (m_kind == Kind::Histogram || m_kind == Kind::Table)
        load();
}

void Pane::revealCurrent()
{
    m_owesReveal = true;
    showSliceOf(*m_scene.current);
}

void Pane::showSliceOf(const NamedCell &cell)
{
    m_slices->setBuffer(m_scene.find(cell.buffer)->buffer);
    m_slices->include(cell.cell);
    showBuffer(cell.buffer);
}

cells::Slicing Pane::slicingFor(const run::Buffer &buffer) const
{
    const uint64_t elements = buffer.layout.count();
    const size_t fields = m_slices->slicing(1).component ? 1 : buffer.layout.type.components.size();
    uint64_t rowLength = naturalRowLength(elements, m_scene.launches);
    if (m_kind == Kind::Table && elements * fields <= quickCells && rowLength == naturalRowLength(elements, {})) {
        // A list reads best when it needs no scrolling sideways.
        const uint64_t columns =
            std::max(0, width() - 60) / TableView::columnWidth(buffer.layout.type, m_look.notation);
        rowLength = fields > 1 ? 1 : std::bit_floor(std::max<uint64_t>(columns, 1));
    }
    cells::Slicing slicing = m_slices->slicing(rowLength);
    if (m_kind == Kind::Image && fields > 4)
        slicing.component = 0;
    return slicing;
}

void Pane::load()
{
    const auto subject = m_scene.find(m_bufferName);
    if (!subject)
        return;
    auto *sources = static_cast<QStandardItemModel *>(m_sources->model());
    for (int row = 0; row < sources->rowCount(); ++row)
        sources->item(row)->setEnabled(subject->has(Source(row)));
    const Source source = m_source && subject->has(*m_source) ? *m_source
                          : subject->has(Source::Device)      ? Source::Device
                                                              : Source::Before;
    m_sources->setCurrentIndex(int(source));
    m_sources->setToolTip(m_sources->currentData(Qt::ToolTipRole).toString());

    const cells::Plane plane(subject, source, slicingFor(subject->buffer));
    Content known;
    if (m_shown && m_shown->plane().subject() == subject && m_shown->plane().source() == source &&
        m_shown->plane().slicing() == plane.slicing())
        known = m_shown->content();
    const bool isKnown = known.overview && m_kind != Kind::Histogram && (m_kind != Kind::Line || known.envelope);
    m_job.start(
        [plane, known, kind = m_kind, range = m_look.range](const std::stop_token &stop) {
            Content content = known;
            if (!content.overview)
                content.overview = std::make_shared<cells::Overview>(plane, stop);
            if (kind == Kind::Line && !content.envelope)
                content.envelope = std::make_shared<cells::Envelope>(plane, stop);
            if (kind == Kind::Histogram) {
                const cells::Range bounds = range && !plane.isDifference() ? *range : content.overview->range();
                content.histogram = std::make_shared<cells::Histogram>(cells::histogram(plane, bounds, stop));
            }
            return content;
        },
        [this, kind = m_kind](const Content &content) { present(kind, content); },
        isKnown || (plane.size() <= quickCells && !plane.remote()));
}

void Pane::present(Kind kind, const Content &content)
{
    PlaneView *view = m_views[size_t(kind)];
    PlaneView *old = std::exchange(m_shown, view);
    if (view != old)
        view->setLook(m_look);
    if (content != view->content())
        view->setContent(content);
    if (view != old) {
        const bool hadFocus = old && old->hasFocus();
        const bool isSameShape = old && old->plane().columns() == view->plane().columns();
        const Place place = isSameShape ? old->place() : Place();
        if (old)
            old->setContent({});
        showCurrent(); // A table that gets the focus with no current cell would pick its first.
        m_stack->setCurrentWidget(view);
        view->setPlace(place);
        if (hadFocus)
            view->setFocus();
    }
    showOverlays();
    if (std::exchange(m_owesReveal, false) && view->current())
        view->reveal(*view->current());
    if (const std::optional<Place> place = std::exchange(m_owedPlace, std::nullopt))
        view->setPlace(*place);
    emit changed();
}

void Pane::forget()
{
    m_job.cancel();
    m_slices->setChoices({});
    m_owedPlace.reset();
    m_bufferName.clear();
    m_source.reset();
    showWaiting(tr("Reading the buffer…"), {});
}

Pane::Bookmark Pane::bookmark() const
{
    return {m_bufferName, m_source, m_slices->choices(), m_wantedKinds,
            m_owedPlace.value_or(m_shown ? m_shown->place() : Place())};
}

void Pane::goBackTo(const Bookmark &bookmark)
{
    m_bufferName = bookmark.bufferName;
    m_source = bookmark.source;
    m_slices->setChoices(bookmark.slices);
    m_wantedKinds = bookmark.kinds;
    m_owedPlace = bookmark.place;
}

void Pane::showWaiting(const QString &title, const QString &hint)
{
    m_waiting->setText(title, hint);
    if (m_shown)
        std::exchange(m_shown, nullptr)->setContent({});
    m_stack->setCurrentWidget(m_waiting);
}

void Pane::showOverlays()
{
    for (int row = 0; row < m_buffers->count(); ++row) {
        if (const auto subject = m_scene.find(m_buffers->itemText(row).toStdString()))
            m_buffers->setItemIcon(row, bufferIcon(subject->buffer, m_scene.findings));
    }

    if (!m_shown)
        return;
    const cells::Plane &plane = m_shown->plane();
    const std::string &name = plane.buffer().name;
    std::vector<Spot> spots;
    const auto add = [&](const std::vector<int64_t> &elements, Spot::Kind kind) {
        const size_t fields = plane.slicing().component ? 1 : plane.buffer().layout.type.components.size();
        for (const int64_t element : elements) {
            if (const auto position = plane.positionOf({uint64_t(element)})) {
                for (size_t field = 0; field < fields; ++field)
                    spots.push_back({*position + field, kind});
            }
        }
    };
    // A shared array is here only for the few cells that are lit up, which a race's many would drown.
    const bool isOfRun = std::ranges::count(m_scene.subjects, m_scene.find(name)) > 0;
    for (const Finding &finding : isOfRun ? m_scene.findings : std::span<const Finding>())
        add(elementsOf(finding, plane.buffer()), Spot::Kind::Finding);
    for (const Highlight &highlight : m_scene.highlights) {
        if (highlight.buffer.toStdString() == name)
            add(highlight.elements, highlight.kind == Highlight::Kind::Read ? Spot::Kind::Read : Spot::Kind::Written);
    }
    std::ranges::sort(spots);
    m_shown->setSpots(std::move(spots));
    showCurrent();
}

void Pane::showCurrent()
{
    const auto &current = m_scene.current;
    if (m_shown) {
        const bool isHere = current && current->buffer == m_shown->plane().buffer().name;
        m_shown->setCurrent(isHere ? m_shown->plane().positionOf(current->cell) : std::nullopt);
    }
}

void Pane::resizeEvent(QResizeEvent * /*event*/)
{
    const auto subject = m_scene.find(m_bufferName);
    if (m_kind == Kind::Table && m_shown && subject && !m_job.isRunning() &&
        slicingFor(subject->buffer) != m_shown->plane().slicing()) {
        m_owesReveal = true;
        load();
    }
}

} // namespace wg::ui
