#include "ui/program/ProgramPanel.h"

#include "core/buffer/View.h"
#include "ui/common/EmptyState.h"
#include "ui/common/Icons.h"
#include "ui/program/Timeline.h"

#include <QAction>
#include <QFormLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QPushButton>
#include <QRegularExpression>
#include <QStackedWidget>
#include <QTreeView>

namespace wg::ui {
namespace {

std::vector<std::string> wordsIn(const QLineEdit &edit)
{
    std::vector<std::string> words;
    for (const QString &word : QProcess::splitCommand(edit.text()))
        words.push_back(word.toStdString());
    return words;
}

/// As QProcess::splitCommand reads them.
QString commandLineOf(const std::vector<std::string> &words)
{
    QStringList quoted;
    for (const std::string &word : words) {
        const QString text = QString::fromStdString(word).replace('"', R"(""")");
        quoted += text.contains(' ') ? '"' + text + '"' : text;
    }
    return quoted.join(' ');
}

} // namespace

ProgramPanel::ProgramPanel(QWidget *parent)
    : QWidget(parent), m_arguments(new QLineEdit), m_sources(new QLineEdit), m_comparisons(new QLineEdit),
      m_shapes(new QLineEdit), m_input(new QPlainTextEdit), m_pages(new QStackedWidget), m_view(new QTreeView),
      m_makeLab(new QPushButton(tr("Make a lab of this launch"))), m_timeline(new Timeline(this))
{
    auto *form = new QFormLayout;
    form->setVerticalSpacing(2);
    const auto addRow = [&](const QString &label, QLineEdit *edit, const QString &example) {
        form->addRow(label, edit);
        edit->setAccessibleName(label);
        edit->setPlaceholderText(example);
        connect(edit, &QLineEdit::textEdited, this, &ProgramPanel::settingsEdited);
    };
    addRow(tr("Arguments"), m_arguments, {});
    addRow(tr("More sources"), m_sources, tr("such as %1").arg("kernels.cu"));
    QAction *addSources = m_sources->addAction(icon("open"), QLineEdit::TrailingPosition);
    addSources->setToolTip(tr("Add source files…"));
    connect(addSources, &QAction::triggered, this, &ProgramPanel::sourcesRequested);
    addRow(tr("Compare"), m_comparisons, tr("buffer = host array"));
    addRow(tr("Shapes"), m_shapes, tr("such as %1").arg("d_image[480][640]"));
    form->addRow(tr("Input"), m_input);
    m_input->setAccessibleName(tr("Input"));
    m_input->setPlaceholderText(tr("Leave empty to type while it runs"));
    m_input->setTabChangesFocus(true);
    m_input->setMinimumHeight(m_arguments->sizeHint().height());
    connect(m_input, &QPlainTextEdit::textChanged, this, &ProgramPanel::settingsEdited);

    m_view->setAccessibleName(tr("Timeline"));
    m_view->setModel(m_timeline);
    m_view->setRootIsDecorated(false);
    m_view->setUniformRowHeights(true);
    m_view->header()->setStretchLastSection(false);
    m_view->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_pages->addWidget(
        new EmptyState("terminal", tr("No timeline"), tr("Run a file with a main() to see its copies and launches.")));
    m_pages->addWidget(m_view);
    m_makeLab->setEnabled(false);
    connect(m_view->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex &index) {
        if (!index.isValid())
            return;
        const program::Step &step = m_timeline->step(index.row());
        m_makeLab->setEnabled(step.kind == program::Step::Kind::Launch);
        emit stepChosen(m_timeline->launchesAfter(index.row()), QString::fromStdString(step.file), step.line);
        emit launchChosen(qint64(m_timeline->launchesAfter(index.row())) - 1);
    });
    connect(m_timeline, &Timeline::modelReset, this, [this] { emit launchChosen(-1); });
    connect(m_makeLab, &QPushButton::clicked, this,
            [this] { emit labRequested(m_timeline->launchesAfter(m_view->currentIndex().row()) - 1); });

    auto *steps = new QVBoxLayout;
    steps->addWidget(m_pages);
    steps->addWidget(m_makeLab, 0, Qt::AlignRight);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 4, 8, 4);
    layout->addLayout(form, 1);
    layout->addLayout(steps, 2);
    setFocusProxy(m_arguments);
}

run::ProgramRequest ProgramPanel::settings() const
{
    static const QRegularExpression comparison(R"((\w+) *= *(\w+(?:(?:\.|->)\w+)*))");
    static const QRegularExpression shape(R"((\w+) *((?:\[\d+\])+))");
    run::ProgramRequest settings{wordsIn(*m_sources), wordsIn(*m_arguments), m_input->toPlainText().toStdString()};
    settings.isInteractive = settings.input.empty();
    for (const QRegularExpressionMatch &match : comparison.globalMatch(m_comparisons->text()))
        settings.comparisons[match.captured(1).toStdString()] = match.captured(2).toStdString();
    for (const QRegularExpressionMatch &match : shape.globalMatch(m_shapes->text())) {
        for (const QString &extent : match.captured(2).remove('[').split(']', Qt::SkipEmptyParts))
            settings.shapes[match.captured(1).toStdString()].push_back(extent.toULongLong());
    }
    return settings;
}

void ProgramPanel::setSettings(const run::ProgramRequest &settings)
{
    const QSignalBlocker blocker(this);
    QStringList comparisons;
    QStringList shapes;
    for (const auto &[buffer, array] : settings.comparisons)
        comparisons += QString("%1 = %2").arg(QString::fromStdString(buffer), QString::fromStdString(array));
    for (const auto &[name, extents] : settings.shapes)
        shapes += QString::fromStdString(name + buffer::subscripts(extents));
    m_arguments->setText(commandLineOf(settings.arguments));
    m_sources->setText(commandLineOf(settings.moreSources));
    m_comparisons->setText(comparisons.join(", "));
    m_shapes->setText(shapes.join(", "));
    m_input->setPlainText(QString::fromStdString(settings.input));
}

void ProgramPanel::setRecording(std::shared_ptr<const program::Recording> recording)
{
    m_pages->setCurrentIndex(recording ? 1 : 0);
    m_timeline->setRecording(std::move(recording));
    m_makeLab->setEnabled(m_makeLab->isEnabled() && m_view->currentIndex().isValid());
}

} // namespace wg::ui
