#include "ui/report/Pictures.h"

#include "ui/charts/ChartView.h"
#include "ui/charts/ErrorPanel.h"
#include "ui/charts/TimingPanel.h"
#include "ui/inspector/CellText.h"
#include "ui/inspector/Legend.h"
#include "ui/inspector/Pane.h"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QComboBox>
#include <QTimer>

#include <deque>

namespace wg::ui {
namespace {

using cells::Source;

constexpr int sharpness = 2;
constexpr QSize pictureSize(330, 280);
constexpr QSize chartsSize(1020, 300);

void showUnseen(QWidget &widget, QSize size)
{
    widget.setAttribute(Qt::WA_DontShowOnScreen);
    widget.setAttribute(Qt::WA_QuitOnClose, false);
    widget.resize(size);
    widget.show();
}

QImage imageOf(QWidget &widget)
{
    QImage image(widget.size() * sharpness, QImage::Format_RGB32);
    image.setDevicePixelRatio(sharpness);
    widget.render(&image);
    return image;
}

} // namespace

struct Pictures::Private {
    /// Makes a widget show something, which is drawn once that has loaded.
    struct Shot {
        QString section;
        QString caption;
        std::function<QWidget *()> prepare;
    };

    void addBuffer(const cells::Subject &subject)
    {
        const run::Buffer &buffer = subject.buffer;
        std::vector sources{std::pair(Source::Device, tr("Device"))};
        if (!subject.has(Source::Device))
            sources = {{Source::Before, tr("Before")}};
        else if (buffer.diff && buffer.diff->mismatches > 0)
            sources.insert(sources.end(), {{Source::Host, tr("Host")}, {Source::Difference, tr("Difference")}});
        for (const auto &[source, caption] : sources) {
            const bool isAlone = sources.size() == 1;
            shots.push_back({isAlone ? tr("Buffers") : CellText::describe(buffer),
                             isAlone ? CellText::describe(buffer) : caption,
                             [this, name = buffer.name, source = source] { return showPicture(name, source); }});
        }
    }

    QWidget *showPicture(const std::string &name, Source source)
    {
        auto *pane = new Pane(scene, Pane::Role::Picture);
        auto *legend = new Legend;
        connect(pane, &Pane::changed, legend, [pane, legend] {
            if (pane->view())
                legend->setCounts(pane->view()->content().overview->counts());
        });
        sheet = std::make_unique<QWidget>();
        auto *layout = new QVBoxLayout(sheet.get());
        layout->setContentsMargins(0, 0, 0, 0);
        layout->setSpacing(0);
        layout->addWidget(pane, 1);
        layout->addWidget(legend);
        showUnseen(*sheet, pictureSize);
        pane->showValues(name, source);
        return sheet.get();
    }

    template <class Panel>
    void addCharts(const QString &section, QSize size)
    {
        shots.push_back({section, {}, [this, size] {
                             auto panel = std::make_unique<Panel>();
                             showUnseen(*panel, size);
                             panel->setReport(report);
                             sheet = std::move(panel);
                             for (ChartView *chart : sheet->findChildren<ChartView *>()) {
                                 for (QWidget *button : chart->findChildren<QAbstractButton *>())
                                     button->setFixedSize(0, 0);
                             }
                             return sheet.get();
                         }});
    }

    /// True when there is no more to draw.
    bool advance()
    {
        if (Job::isAnyRunning())
            return false;
        if (shown) {
            const QImage image = imageOf(*shown);
            if (Job::isAnyRunning())
                return false; // Painting has asked for values that are still to be fetched.
            pictures.push_back({shots.front().section, shots.front().caption, image});
            shots.pop_front();
        }
        shown = shots.empty() ? nullptr : shots.front().prepare();
        return !shown;
    }

    run::Report report;
    Scene scene;
    std::deque<Shot> shots;
    std::unique_ptr<QWidget> sheet;
    QWidget *shown = nullptr;
    std::vector<Picture> pictures;
    QTimer timer;
};

Pictures::Pictures(const run::Report &report, QObject *parent) : QObject(parent), m_private(std::make_unique<Private>())
{
    Private &d = *m_private;
    d.report = report;
    d.scene.launches = report.launches;
    d.scene.findings = report.findings;
    for (const run::Buffer &buffer : report.buffers) {
        if (buffer.layout.count() > 0 && !buffer.layout.type.components.empty())
            d.scene.subjects.push_back(std::make_shared<cells::Subject>(cells::Subject{buffer}));
    }
    std::stable_partition(d.scene.subjects.begin(), d.scene.subjects.end(), [](const auto &subject) {
        return subject->buffer.diff && subject->buffer.diff->mismatches > 0;
    });
    d.scene.subjects.resize(std::min(d.scene.subjects.size(), maxBuffers));
    for (const auto &subject : d.scene.subjects)
        d.addBuffer(*subject);
    if (std::ranges::any_of(d.scene.subjects, [](const auto &subject) { return subject->has(Source::Difference); }))
        d.addCharts<ErrorPanel>(tr("Differences"), chartsSize);
    if (report.timings.kernel)
        d.addCharts<TimingPanel>(tr("Timings"), {chartsSize.width(), 220});

    d.timer.callOnTimeout(this, [this, &d] {
        if (d.advance()) {
            d.timer.stop();
            emit drawn(d.pictures);
        }
    });
    d.timer.start(5);
}

Pictures::~Pictures() = default;

} // namespace wg::ui
