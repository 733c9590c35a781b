#include "ui/charts/ErrorPanel.h"

#include "ui/charts/ChartView.h"
#include "ui/charts/ErrorCharts.h"
#include "ui/charts/Parts.h"
#include "ui/common/EmptyState.h"
#include "ui/common/Icons.h"
#include "ui/common/Job.h"
#include "ui/common/Widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QStackedLayout>

namespace wg::ui {
namespace {

// Qt Charts makes an item of every point, so these keep a chart to some hundreds.
constexpr uint64_t errorBuckets = 400;
constexpr uint32_t scatterSide = 40;

} // namespace

struct ErrorPanel::Private {
    /// A chart with what it shows, which is read from `subject` on another thread.
    template <typename Data>
    struct Chart {
        ChartView *view = nullptr;
        std::shared_ptr<const cells::Subject> subject;
        Data data;
        Job job;

        ChartView *make(const QString &name)
        {
            return view = new ChartView(name, [this](ChartView &chart) {
                       if (subject)
                           ErrorCharts::draw(chart, subject->buffer, data);
                   });
        }

        template <typename Read>
        void load(const std::shared_ptr<const cells::Subject> &from, Read read, const std::function<void()> &then)
        {
            job.start([from, read](const std::stop_token &stop) { return read(from, stop); },
                      [this, from, then](const Data &result) {
                          subject = from;
                          data = result;
                          view->redraw();
                          then();
                      });
        }

        void forget()
        {
            job.cancel();
            subject.reset();
            view->redraw();
        }
    };

    std::shared_ptr<const cells::Subject> chosen() const { return subjects[buffers->currentIndex()]; }
    /// Without a report, nothing has run yet.
    void showEmpty(const run::Report *report);
    void showSummary() const;
    void load();
    void loadErrors();
    void zoom(double factor, double index);

    QStackedLayout *pages = nullptr;
    EmptyState *empty = nullptr;
    QComboBox *buffers = nullptr;
    QLabel *summary = nullptr;
    std::vector<std::shared_ptr<const cells::Subject>> subjects;
    Chart<ErrorsByIndex> errors;
    Chart<cells::Scatter> scatter;
    Chart<cells::UlpHistogram> histogram;
    uint64_t first = 0;
    uint64_t count = 0; ///< Of the elements in view; 0 for all.
    bool isStale = false;
    bool owesOthers = false; ///< The other two charts are still to be read.
};

ErrorPanel::ErrorPanel(QWidget *parent) : QWidget(parent), m_private(std::make_unique<Private>())
{
    setAccessibleName(tr("Error charts"));
    Private &d = *m_private;
    d.buffers = new QComboBox;
    d.buffers->setAccessibleName(tr("Buffer"));
    d.buffers->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    d.summary = plainLabel({});
    d.summary->setObjectName("summary");
    d.summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    d.summary->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto *heading = new QHBoxLayout;
    heading->setContentsMargins(6, 3, 6, 3);
    heading->setSpacing(10);
    heading->addWidget(d.buffers);
    heading->addWidget(d.summary, 1);

    auto *charts = new QHBoxLayout;
    charts->addWidget(d.errors.make(tr("Error by index")), 8);
    charts->addWidget(makeDivider());
    charts->addWidget(d.scatter.make(tr("Device against host")), 5);
    charts->addWidget(makeDivider());
    charts->addWidget(d.histogram.make(tr("ULP histogram")), 5);
    QBoxLayout *sheet = makeSheet(Qt::Vertical);
    sheet->addLayout(heading);
    sheet->addWidget(makeDivider());
    sheet->addLayout(charts, 1);
    d.empty = new EmptyState("plot", {}, {});
    d.pages = makePages(this, d.empty, sheet);
    followShape(charts, this);
    d.showEmpty(nullptr);
    d.errors.job.onFailure = d.scatter.job.onFailure = d.histogram.job.onFailure = [&d](const QString &problem) {
        d.showEmpty(nullptr);
        d.empty->setText(tr("The buffers are out of reach"), problem);
    };

    connect(d.buffers, &QComboBox::activated, this, [&d] {
        d.first = d.count = 0;
        d.load();
    });
    connect(d.errors.view, &ChartView::zoomed, this, [&d](double factor, double index) { d.zoom(factor, index); });
    for (ChartView *view : {d.errors.view, d.scatter.view, d.histogram.view}) {
        connect(view, &ChartView::chosen, this,
                [this, &d](quint64 element) { emit cellSelected(d.buffers->currentText(), element); });
    }
}

ErrorPanel::~ErrorPanel() = default;

void ErrorPanel::setReport(const run::Report &report)
{
    Private &d = *m_private;
    std::vector<std::shared_ptr<const cells::Subject>> subjects;
    for (const run::Buffer &buffer : report.buffers) {
        const cells::Subject subject{buffer};
        if (subject.has(cells::Source::Difference) && buffer.layout.count() > 0)
            subjects.push_back(std::make_shared<cells::Subject>(subject));
    }
    const auto isSame = [](const auto &a, const auto &b) {
        return a->buffer.device == b->buffer.device && a->buffer.host == b->buffer.host &&
               a->buffer.diff == b->buffer.diff;
    };
    if (report.buffers.empty() || (!subjects.empty() && std::ranges::equal(subjects, d.subjects, isSame)))
        return;
    if (subjects.empty())
        return d.showEmpty(&report);

    const QString kept = d.buffers->currentText();
    d.subjects = std::move(subjects);
    d.buffers->clear();
    for (const auto &subject : d.subjects) {
        d.buffers->addItem(subject->buffer.diff->mismatches ? icon(Severity::Error) : icon("ok", &Colors::good),
                           QString::fromStdString(subject->buffer.name));
    }
    const auto wrong = std::ranges::max_element(d.subjects, {}, [&](const auto &subject) {
        return std::pair(subject->buffer.diff->mismatches > 0, subject->buffer.name == kept.toStdString());
    });
    d.buffers->setCurrentIndex(int(wrong - d.subjects.begin()));
    if (d.buffers->currentText() != kept || d.first + d.count > d.chosen()->buffer.layout.count())
        d.first = d.count = 0;
    d.pages->setCurrentIndex(1);
    d.load();
}

void ErrorPanel::clear()
{
    m_private->showEmpty(nullptr);
}

void ErrorPanel::showCell(const QString &buffer, quint64 element)
{
    const Private &d = *m_private;
    for (ChartView *view : {d.errors.view, d.scatter.view})
        view->showTarget(buffer == d.buffers->currentText() ? std::optional(element) : std::nullopt);
}

void ErrorPanel::showEvent(QShowEvent * /*event*/)
{
    if (m_private->isStale)
        m_private->load();
}

void ErrorPanel::Private::showEmpty(const run::Report *report)
{
    subjects.clear();
    buffers->clear();
    errors.forget();
    scatter.forget();
    histogram.forget();
    isStale = false;
    if (report && report->status() != run::Status::Ran) {
        empty->setText(tr("Nothing was compared"), tr("The run ended early, or has no expectation. See Problems."));
    } else if (report) {
        empty->setText(tr("Nothing was compared"),
                       tr("Add an expectation in the launch panel, such as `//@ expect out[i] = 2 * in[i]`"));
    } else {
        empty->setText(tr("No errors to chart yet"), tr("Run the kernel to see how far the device is from the host."));
    }
    pages->setCurrentIndex(0);
}

void ErrorPanel::Private::showSummary() const
{
    const run::Buffer &buffer = chosen()->buffer;
    const buffer::Diff &diff = *buffer.diff;
    QString largest = tr("largest error %1, relative %2, %3 ULP")
                          .arg(briefText(diff.maxAbs, 3), briefText(diff.maxRel, 3), countText(diff.maxUlp));
    // The diff takes the bytes of a cell that was never written for a number, which would be the largest error.
    const auto isUnwritten = [&](const cells::ErrorPoint &point) {
        return point.kind == cells::ErrorPoint::Kind::NoValue && buffer.view(buffer.device).isPoison(point.element);
    };
    if (errors.subject == chosen() && std::ranges::any_of(errors.data.points, isUnwritten)) {
        const double error = std::ranges::max(errors.data.points, {}, &cells::ErrorPoint::y).y;
        largest = tr("some were never written; largest error of the others %1").arg(briefText(error, 3));
    }
    const buffer::Tolerance tolerance = diff.tolerances.front();
    const QStringList parts{
        diff.mismatches ? tr("%1 of %2 differ").arg(countText(diff.mismatches), countText(diff.elements))
                        : tr("All %1 match").arg(countText(diff.elements)),
        largest, tr("tolerance %1 + %2 × |host|").arg(briefText(tolerance.atol, 3), briefText(tolerance.rtol, 3))};
    summary->setText(parts.join(QStringLiteral("   ·   ")));
    summary->setToolTip(plainToolTip(parts.join('\n')));
}

void ErrorPanel::Private::load()
{
    const auto subject = chosen();
    showSummary();
    // Charts of another buffer, or of an earlier run while hidden, are of no use and hold its memory.
    isStale = !pages->parentWidget()->isVisible();
    if (isStale || (errors.subject && errors.subject->buffer.name != subject->buffer.name)) {
        errors.forget();
        scatter.forget();
        histogram.forget();
    }
    if (isStale)
        return;
    // One after the other, so that the inspector's first picture has less to compete with.
    scatter.job.cancel();
    histogram.job.cancel();
    owesOthers = true;
    loadErrors();
}

void ErrorPanel::Private::loadErrors()
{
    const auto subject = chosen();
    const auto readErrors = [from = first, many = count ? count : subject->buffer.layout.count()](
                                const auto &of, const std::stop_token &stop) {
        return ErrorsByIndex{from, many, cells::errorsByIndex(of, from, many, errorBuckets, stop)};
    };
    const auto readScatter = [](const auto &of, const std::stop_token &stop) {
        return cells::scatter(of, scatterSide, stop);
    };
    errors.load(subject, readErrors, [this, subject, readScatter] {
        if (count == 0)
            showSummary();
        if (std::exchange(owesOthers, false))
            scatter.load(subject, readScatter,
                         [this, subject] { histogram.load(subject, cells::ulpHistogram, [] {}); });
    });
}

void ErrorPanel::Private::zoom(double factor, double index)
{
    const auto all = double(chosen()->buffer.layout.count());
    const double before = count ? double(count) : all;
    const double after = factor > 0 ? std::clamp(std::round(before / factor), std::min(all, 16.0), all) : all;
    first = uint64_t(std::clamp(index - (index - double(first)) * after / before, 0.0, all - after));
    count = after < all ? uint64_t(after) : 0;
    if (after != before)
        loadErrors();
}

} // namespace wg::ui
