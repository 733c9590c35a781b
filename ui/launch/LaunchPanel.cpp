#include "ui/launch/LaunchPanel.h"

#include "core/compile/Source.h"
#include "core/run/Types.h"
#include "ui/common/EmptyState.h"
#include "ui/common/Theme.h"
#include "ui/common/Widgets.h"
#include "ui/document/Document.h"
#include "ui/launch/DirectiveDialog.h"
#include "ui/launch/DirectiveSection.h"
#include "ui/launch/Edits.h"
#include "ui/launch/LaunchForm.h"
#include "ui/launch/Suggestions.h"

#include <QComboBox>
#include <QMenu>
#include <QScrollArea>
#include <QToolButton>
#include <QVBoxLayout>

#include <algorithm>

namespace wg::ui {

LaunchPanel::LaunchPanel(QWidget *parent)
    : QStackedWidget(parent), m_empty(new EmptyState("grid", {}, {})), m_launchChoice(new QComboBox),
      m_addLaunch(iconButton("add", tr("Add a launch"))),
      m_removeLaunch(iconButton("remove", tr("Remove this launch"))), m_form(new LaunchForm),
      m_constants(new DirectiveSection(tr("Constants"), tr("Add a constant"))),
      m_buffers(new DirectiveSection(tr("Buffers"), tr("Add a buffer"))),
      m_expectations(new DirectiveSection(tr("Expected results"), tr("Add an expectation"))),
      m_others(new DirectiveSection(tr("More"), tr("Add a sweep, a repeat, a swap or more")))
{
    auto *scroll = new QScrollArea;
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setBackgroundRole(QPalette::Base);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll->setWidgetResizable(true);
    scroll->setWidget(buildForms());
    addWidget(m_empty);
    addWidget(scroll);
    setMinimumWidth(230);
    buildAddMenus();

    m_refresh.setSingleShot(true);
    m_refresh.setInterval(100);
    connect(&m_refresh, &QTimer::timeout, this, &LaunchPanel::refresh);
    connect(&Theme::instance(), &Theme::changed, this, &LaunchPanel::refresh);
    connect(m_launchChoice, &QComboBox::activated, this, &LaunchPanel::refresh);
    connect(m_form, &LaunchForm::edited, this, &LaunchPanel::changeLaunch);
    connect(m_empty, &EmptyState::clicked, this, [this] { proposeLaunch(m_kernels.front()); });
    connect(m_removeLaunch, &QToolButton::clicked, this, [this] {
        commit(); // The button takes no focus, and what is being typed must not pass to the next launch.
        refresh();
        if (m_launchChoice->count() > 0)
            remove(launchDirectives()[m_launchChoice->currentIndex()]);
    });
    refresh();
}

void LaunchPanel::setDocument(Document *document)
{
    if (m_document) {
        commit();
        m_document->disconnect(&m_refresh);
    }
    m_document = document;
    m_kernels.clear();
    m_launchChoice->clear();
    if (document)
        connect(document, &Document::textChanged, &m_refresh, qOverload<>(&QTimer::start));
    refresh();
}

void LaunchPanel::setKernels(std::vector<compile::Kernel> kernels)
{
    if (std::exchange(m_kernels, std::move(kernels)) != m_kernels)
        refresh();
}

void LaunchPanel::setDevice(device::Properties device)
{
    m_device = std::move(device);
    refresh();
}

void LaunchPanel::showLine(int line)
{
    if (const int index = m_launchChoice->findData(line); index >= 0 && index != m_launchChoice->currentIndex()) {
        m_launchChoice->setCurrentIndex(index);
        refresh();
    }
}

void LaunchPanel::commit()
{
    m_form->commit();
}

void LaunchPanel::addDataFile(const QString &path)
{
    if (!m_document)
        return;
    // Two modal forms that open together can block each other for good.
    if (const auto *open = findChild<DirectiveDialog *>()) {
        connect(
            open, &QObject::destroyed, this, [this, path] { addDataFile(path); }, Qt::QueuedConnection);
        return;
    }
    try {
        openDialog(suggestBuffer(m_document->plan(), m_document->folder(), path));
    } catch (const Error &error) {
        emit noticed(QString::fromUtf8(error.what()));
    }
}

QWidget *LaunchPanel::buildForms()
{
    auto *forms = new QWidget;
    auto *layout = new QVBoxLayout(forms);
    layout->setContentsMargins(10, 8, 8, 8);
    auto *launches = new QHBoxLayout;
    launches->setSpacing(2);
    m_launchChoice->setAccessibleName(tr("Launch"));
    m_launchChoice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    launches->addWidget(m_launchChoice, 1);
    launches->addWidget(m_removeLaunch);
    launches->addWidget(m_addLaunch);
    layout->addLayout(launches);
    layout->addWidget(m_form);
    for (DirectiveSection *section : {m_constants, m_buffers, m_expectations, m_others}) {
        layout->addWidget(section);
        connect(section, &DirectiveSection::removeRequested, this, &LaunchPanel::remove);
        connect(section, &DirectiveSection::editRequested, this, [this](size_t directive) {
            if (const auto &directives = m_document->plan().lab->directives; directive < directives.size())
                openDialog(directives[directive].body, directive);
        });
    }
    layout->addStretch();
    return forms;
}

void LaunchPanel::buildAddMenus()
{
    auto *kernels = new QMenu(this);
    m_addLaunch->setMenu(kernels);
    m_addLaunch->setPopupMode(QToolButton::InstantPopup);
    connect(kernels, &QMenu::aboutToShow, this, [this, kernels] {
        kernels->clear();
        for (const compile::Kernel &kernel : m_kernels)
            kernels->addAction(tr("Launch %1").arg(QString::fromStdString(kernel.name)), this,
                               [this, kernel] { proposeLaunch(kernel); });
        if (m_kernels.empty())
            kernels->addAction(tr("No kernel has compiled yet"))->setEnabled(false);
    });

    connect(&m_constants->addButton(), &QToolButton::clicked, this, [this] {
        openDialog(lab::ConstDirective{unusedName(m_document->plan(), "n"), {"1024"}});
    });
    connect(&m_buffers->addButton(), &QToolButton::clicked, this,
            [this] { openDialog(suggestBuffer(m_document->plan())); });

    auto *expectations = new QMenu(this);
    expectations->addAction(tr("A &formula or a file…"), this, [this] {
        openDialog(lab::ExpectDirective{.buffer = likelyOutput(m_document->plan()), .value = {"0"}});
    });
    expectations->addAction(tr("A &host function…"), this,
                            [this] { openDialog(lab::HostDirective{.function = {"reference"}}); });
    expectations->addAction(tr("A &tolerance…"), this, [this] {
        openDialog(lab::ToleranceDirective{.buffer = likelyOutput(m_document->plan()), .rtol = {"1e-4"}});
    });
    m_expectations->addButton().setMenu(expectations);

    auto *others = new QMenu(this);
    others->addAction(tr("A &sweep…"), this, [this] {
        openDialog(lab::SweepDirective{.values = {{"64"}, {"128"}, {"256"}}});
    });
    others->addAction(tr("A &repeat…"), this, [this] {
        if (outerSteps(*m_document->plan().lab).ends.empty())
            emit noticed(tr("Add a launch first, so that there is something to repeat."));
        else
            openDialog(lab::RepeatDirective{.count = {"10"}});
    });
    others->addAction(tr("A s&wap…"), this, [this] { openDialog(suggestSwap(m_document->plan())); });
    others->addAction(tr("Compiler &options…"), this,
                      [this] { openDialog(lab::OptionsDirective{{"--use_fast_math"}}); });
    others->addAction(tr("A &budget…"), this, [this] { openDialog(lab::BudgetDirective{.limit = {"0"}}); });
    m_others->addButton().setMenu(others);
}

void LaunchPanel::refresh()
{
    m_refresh.stop();
    if (!m_document || !m_document->plan().lab->hasDirectives())
        return refreshEmptyState();
    const lab::Plan &plan = m_document->plan();
    const std::vector<size_t> launches = launchDirectives();
    const int current = std::clamp(m_launchChoice->currentIndex(), 0, std::max(0, int(launches.size()) - 1));
    m_launchChoice->clear();
    m_launchChoice->setPlaceholderText(tr("No launch yet"));
    for (const size_t index : launches) {
        const int line = plan.lab->directives[index].whole.line;
        m_launchChoice->addItem(
            tr("Launch %1 of %2, line %3").arg(m_launchChoice->count() + 1).arg(launches.size()).arg(line), line);
    }
    m_launchChoice->setCurrentIndex(current);
    m_removeLaunch->setEnabled(!launches.empty());
    m_form->setHidden(launches.empty());
    if (!launches.empty())
        m_form->setLaunch(plan, launches[current], m_kernels, m_device);
    refreshSections();
    setCurrentIndex(1);
}

void LaunchPanel::refreshSections()
{
    std::vector<DirectiveSection::Row> constants, buffers, expectations, others;
    const auto &directives = m_document->plan().lab->directives;
    for (size_t index = 0; index < directives.size(); ++index) {
        const lab::Directive &directive = directives[index];
        const QString line = QString::fromStdString(lab::toText(directive.body));
        const DirectiveSection::Row plain{index, line.section(' ', 0, 0), line.section(' ', 1)};
        if (const auto *constant = directive.as<lab::ConstDirective>())
            constants.push_back({index, textOf(constant->name), "= " + textOf(constant->value)});
        else if (const auto *buffer = directive.as<lab::BufferDirective>())
            buffers.push_back({index, plain.value.section(" = ", 0, 0),
                               buffer->fill.empty() ? tr("uninitialised") : "= " + textOf(buffer->fill)});
        else if (const auto *expect = directive.as<lab::ExpectDirective>())
            expectations.push_back({index, plain.value.section(" = ", 0, 0), "= " + textOf(expect->value)});
        else if (directive.as<lab::HostDirective>() || directive.as<lab::ToleranceDirective>())
            expectations.push_back(plain);
        else if (!directive.as<lab::LaunchDirective>() && !directive.as<lab::EndDirective>())
            others.push_back(plain);
    }
    m_constants->setRows(constants);
    m_buffers->setRows(buffers);
    m_expectations->setRows(expectations);
    m_others->setRows(others);
}

void LaunchPanel::refreshEmptyState()
{
    setCurrentIndex(0);
    m_launchChoice->clear();
    m_empty->setButton({});
    if (!m_document) {
        m_empty->setText(tr("No launch"), tr("Open a file to see its grid, blocks and buffers."));
    } else if (compile::outline(m_document->text()).hasMain) {
        m_empty->setText(tr("A whole program"),
                         tr("This file has a main(), which makes its own buffers and launches. Press Run."));
    } else if (m_kernels.empty()) {
        m_empty->setText(tr("No kernel yet"),
                         tr("Once a __global__ function compiles, one click here makes a launch for it."));
    } else {
        m_empty->setText(tr("No launch yet"), tr("Buffers and a grid for %1 can be made from its parameters.")
                                                  .arg(QString::fromStdString(m_kernels.front().name)));
        m_empty->setButton(tr("Make a launch"));
    }
}

std::vector<size_t> LaunchPanel::launchDirectives() const
{
    return ui::launchDirectives(*m_document->plan().lab);
}

void LaunchPanel::changeLaunch(const lab::LaunchDirective &launch)
{
    const auto current = size_t(m_launchChoice->currentIndex());
    if (!m_document || current >= launchDirectives().size())
        return;
    const lab::TextEdit edit = lab::changeDirective(*m_document->plan().lab, launchDirectives()[current], launch);
    const EditCheck check = checkEdit(*m_document, edit);
    if (check.isReadable)
        m_document->apply(edit);
    refresh();
    if (!check.isReadable)
        m_form->showRefusal(tr("Not changed: %1").arg(check.problem));
}

void LaunchPanel::proposeLaunch(const compile::Kernel &kernel)
{
    try {
        const lab::Proposal proposal = lab::propose(m_document->plan(), run::signatureOf(kernel));
        m_document->apply(lab::addDirectives(*m_document->plan().lab, proposal.directives));
        refresh();
        showLine(m_launchChoice->itemData(m_launchChoice->count() - 1).toInt());
        QStringList assumptions;
        for (const std::string &assumption : proposal.assumptions)
            assumptions << QString::fromStdString(assumption);
        if (!assumptions.isEmpty())
            emit noticed(assumptions.join(' '));
    } catch (const Error &error) {
        emit noticed(QString::fromUtf8(error.what()));
    }
}

void LaunchPanel::openDialog(const lab::DirectiveBody &body, std::optional<size_t> directive)
{
    auto *dialog = new DirectiveDialog(*m_document, body, directive, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::finished, this, &LaunchPanel::refresh);
    // Shown before its window, it would lie behind it and block it unseen.
    QMetaObject::invokeMethod(dialog, &QDialog::open,
                              window()->isVisible() ? Qt::DirectConnection : Qt::QueuedConnection);
}

void LaunchPanel::remove(size_t directive)
{
    const lab::Lab &lab = *m_document->plan().lab;
    if (directive < lab.directives.size())
        m_document->apply(lab::removeDirective(lab, directive));
    refresh();
}

} // namespace wg::ui
