#include "ui/launch/DirectiveDialog.h"

#include "ui/common/Message.h"
#include "ui/common/Theme.h"
#include "ui/common/Widgets.h"
#include "ui/document/Document.h"
#include "ui/launch/Edits.h"
#include "ui/launch/FillEditor.h"
#include "ui/launch/Suggestions.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace wg::ui {

DirectiveDialog::DirectiveDialog(Document &document, lab::DirectiveBody body, std::optional<size_t> directive,
                                 QWidget *parent)
    : QDialog(parent), m_document(document), m_body(std::move(body)), m_directive(directive), m_form(new QFormLayout),
      m_help(mutedLabel({})), m_preview(plainLabel({})), m_problem(plainLabel({}))
{
    auto *layout = new QVBoxLayout(this);
    layout->setSpacing(10);
    layout->setSizeConstraint(QLayout::SetMinimumSize);
    layout->addWidget(m_help);
    layout->addLayout(m_form);
    layout->addStretch();
    layout->addWidget(m_preview);
    layout->addWidget(m_problem);
    std::visit(
        [this](auto &kind) {
            if constexpr (requires { this->addRows(kind); })
                addRows(kind);
        },
        m_body);

    for (QLabel *label : {m_help, m_preview, m_problem})
        label->setWordWrap(true);
    m_help->setMinimumWidth(440);
    m_preview->setFont(codeFont());
    m_preview->setMargin(8);
    m_preview->setAutoFillBackground(true);
    m_preview->setBackgroundRole(QPalette::Base);
    m_preview->setAccessibleName(tr("The line that will be written"));
    QPalette red;
    red.setColor(QPalette::WindowText, colors().error);
    m_problem->setPalette(red);

    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    layout->addWidget(buttons);
    m_ok = buttons->button(QDialogButtonBox::Ok);
    m_ok->setText(directive ? tr("Change") : tr("Add"));
    connect(buttons, &QDialogButtonBox::accepted, this, &DirectiveDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    if (directive) {
        connect(buttons->addButton(tr("Remove"), QDialogButtonBox::ResetRole), &QPushButton::clicked, this,
                [this] { m_document.apply(lab::removeDirective(*m_document.plan().lab, *m_directive)); });
    }
    // After any edit, such as a reload from disk, the directive's index may mean another.
    connect(&document, &Document::textChanged, this, &QDialog::reject);
    connect(&document, &QObject::destroyed, this, &QDialog::reject);
    check();
}

void DirectiveDialog::accept()
{
    m_document.disconnect(this);
    m_document.apply(edit());
    QDialog::accept();
}

void DirectiveDialog::addRows(lab::ConstDirective &constant)
{
    describe(tr("Constant"),
             tr("A number for sizes, launches and formulas. Kernels see it only if it is passed as an argument."));
    addText(tr("Name"), constant.name);
    addText(tr("Value"), constant.value, "1 << 20");
}

void DirectiveDialog::addRows(lab::BufferDirective &buffer)
{
    describe(tr("Buffer"), tr("An array in the device's memory. For a matrix, give the rows and then the columns. A "
                              "formula names the indices i, j, k and l."));
    addText(tr("Name"), buffer.name);
    QStringList types;
    for (const std::string &name : buffer::builtinTypeNames())
        types << QString::fromStdString(name);
    addChoice(tr("Type"), buffer.type, types);

    buffer.dimensions.resize(buffer::maxDimensions);
    auto *row = new QHBoxLayout;
    m_form->addRow(tr("Size"), row);
    for (lab::Part &dimension : buffer.dimensions) {
        auto *field = new QLineEdit(textOf(dimension));
        field->setAccessibleName(tr("Size of dimension %1").arg(&dimension - buffer.dimensions.data() + 1));
        if (!row->isEmpty())
            row->addWidget(mutedLabel("×"));
        row->addWidget(field);
        connect(field, &QLineEdit::textEdited, this, [this, &dimension](const QString &text) {
            dimension.text = partText(text);
            check();
        });
    }
    addFill(buffer.fill, false);
}

void DirectiveDialog::addRows(lab::ExpectDirective &expect)
{
    describe(
        tr("Expected values"),
        tr("What each element should hold after the launches, in C++, such as `a[i] * b[i]` or `sum(k, n, A[i][k] * "
           "B[k][j])`. Other buffers hold what they did before the launches."));
    addChoice(tr("Buffer"), expect.buffer, bufferNames());
    addFill(expect.value, true);
}

void DirectiveDialog::addRows(lab::HostDirective &host)
{
    describe(tr("Host function"), tr("An ordinary C++ function of this file. It runs on copies of the buffers, and "
                                     "those that it changes are compared with the device's."));
    addText(tr("Function"), host.function);
    addList(tr("Arguments"), host.arguments, "product, a, b, n");
}

void DirectiveDialog::addRows(lab::ToleranceDirective &tolerance)
{
    describe(tr("Tolerance"),
             tr("An element matches if it is within absolute + relative × |host| of the host's value."));
    addChoice(tr("Buffer"), tolerance.buffer, bufferNames());
    addText(tr("Relative"), tolerance.rtol, tr("the type's default"));
    addText(tr("Absolute"), tolerance.atol, tr("the type's default"));
}

void DirectiveDialog::addRows(lab::RepeatDirective &repeat)
{
    describe(tr("Repeat"), tr("Repeats the launches and swaps up to its end line. The counter starts at 0."));
    addText(tr("Times"), repeat.count);
    addText(tr("Counter"), repeat.counter, tr("none"));
    if (m_directive)
        return;
    const OuterSteps steps = outerSteps(*m_document.plan().lab);
    m_firstStep = addPlace(tr("From"), steps.starts, 0);
    m_lastStep = addPlace(tr("Through"), steps.ends, qsizetype(steps.ends.size()) - 1);
    connect(m_firstStep, &QComboBox::currentIndexChanged, this,
            [this](int first) { m_lastStep->setCurrentIndex(std::max(first, m_lastStep->currentIndex())); });
    connect(m_lastStep, &QComboBox::currentIndexChanged, this,
            [this](int last) { m_firstStep->setCurrentIndex(std::min(last, m_firstStep->currentIndex())); });
}

void DirectiveDialog::addRows(lab::SwapDirective &swap)
{
    describe(tr("Swap"), tr("Exchanges what two buffers of one type and size hold."));
    addChoice(tr("Buffer"), swap.first, bufferNames());
    addChoice(tr("With"), swap.second, bufferNames());
    const std::vector<size_t> launches = launchDirectives(*m_document.plan().lab);
    if (!m_directive && !launches.empty())
        m_lastStep = addPlace(tr("After"), launches, qsizetype(launches.size()) - 1);
}

void DirectiveDialog::addRows(lab::SweepDirective &sweep)
{
    describe(tr("Sweep"), tr("A sweep times the lab once for each of these values. An ordinary run ignores them."));
    QStringList names;
    for (const lab::Constant &constant : m_document.plan().constants)
        names << QString::fromStdString(constant.name);
    addChoice(tr("Constant"), sweep.name, names);
    addList(tr("Values"), sweep.values, "32, 64, 128, 256");
}

void DirectiveDialog::addRows(lab::OptionsDirective &options)
{
    describe(tr("Compiler options"), tr("Options for the device code's compiler."));
    addText(tr("Options"), options.flags, "--use_fast_math");
}

void DirectiveDialog::addRows(lab::BudgetDirective &budget)
{
    describe(tr("Budget"), tr("The run is wrong if the kernels go over this count, on any machine."));
    QStringList measures;
    for (const std::string &measure : lab::budgetMeasures())
        measures << QString::fromStdString(measure);
    addChoice(tr("Count"), budget.measure, measures);
    addText(tr("At most"), budget.limit);
}

void DirectiveDialog::addRows(lab::CaseDirective &values)
{
    describe(tr("Case"), tr("A lesson or an assignment is judged on these values too. An ordinary run ignores them."));
    addList(tr("Values"), values.settings, "n = 1000, seed = 7");
}

void DirectiveDialog::describe(const QString &title, const QString &help)
{
    setWindowTitle(title);
    setMessage(m_help, help);
}

void DirectiveDialog::addText(const QString &label, lab::Part &part, const QString &example)
{
    auto *field = new QLineEdit(textOf(part));
    field->setAccessibleName(label);
    field->setPlaceholderText(example);
    m_form->addRow(label, field);
    connect(field, &QLineEdit::textEdited, this, [this, &part](const QString &text) {
        part.text = partText(text);
        check();
    });
}

void DirectiveDialog::addList(const QString &label, std::vector<lab::Part> &parts, const QString &example)
{
    auto *field = new QLineEdit(textsOf(parts).join(", "));
    field->setAccessibleName(label);
    field->setPlaceholderText(example);
    m_form->addRow(label, field);
    connect(field, &QLineEdit::textEdited, this, [this, &parts](const QString &text) {
        // A comma inside parentheses splits an item too, which does no harm: the pieces are written side by side again.
        parts.clear();
        for (const QString &item : text.split(',', Qt::SkipEmptyParts))
            parts.push_back({partText(item)});
        check();
    });
}

void DirectiveDialog::addChoice(const QString &label, lab::Part &part, const QStringList &choices)
{
    auto *box = new QComboBox;
    box->setAccessibleName(label);
    box->setEditable(true);
    box->setInsertPolicy(QComboBox::NoInsert);
    box->addItems(choices);
    if (part.empty())
        part.text = partText(choices.value(0));
    box->setCurrentText(textOf(part));
    m_form->addRow(label, box);
    connect(box, &QComboBox::currentTextChanged, this, [this, &part](const QString &text) {
        part.text = partText(text);
        check();
    });
}

void DirectiveDialog::addFill(lab::Part &part, bool isExpectation)
{
    auto *editor = new FillEditor(*m_form, part.text, isExpectation, m_document.folder());
    connect(editor, &FillEditor::changed, this, [this, editor, &part] {
        part.text = editor->text();
        check();
    });
}

QComboBox *DirectiveDialog::addPlace(const QString &label, const std::vector<size_t> &directives, qsizetype current)
{
    auto *box = new QComboBox;
    box->setAccessibleName(label);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const size_t index : directives) {
        const lab::Part &whole = m_document.plan().lab->directives[index].whole;
        box->addItem(tr("Line %1: %2").arg(whole.line).arg(textOf(whole).section("<<<", 0, 0)), qulonglong(index));
    }
    box->setCurrentIndex(int(current));
    m_form->addRow(label, box);
    return box;
}

QStringList DirectiveDialog::bufferNames() const
{
    QStringList names;
    for (const lab::Buffer &buffer : m_document.plan().buffers)
        names << QString::fromStdString(buffer.name);
    return names;
}

lab::DirectiveBody DirectiveDialog::body() const
{
    lab::DirectiveBody result = m_body;
    if (auto *buffer = std::get_if<lab::BufferDirective>(&result)) {
        std::erase_if(buffer->dimensions, [](const lab::Part &part) { return part.empty(); });
        buffer->dimensions.resize(std::max<size_t>(1, buffer->dimensions.size()));
    } else if (auto *expect = std::get_if<lab::ExpectDirective>(&result)) {
        const lab::Plan &plan = m_document.plan();
        const std::optional<size_t> index = plan.findBuffer(expect->buffer.text);
        const size_t rank = index ? plan.buffers[*index].layout.shape.size() : 0;
        expect->indices.resize(expect->value.text.starts_with("file(") ? 0
                               : rank > 0                              ? rank
                                                                       : std::max<size_t>(1, expect->indices.size()));
        for (size_t i = 0; i < expect->indices.size(); ++i) {
            if (expect->indices[i].empty())
                expect->indices[i].text = char('i' + i);
        }
    }
    return result;
}

lab::TextEdit DirectiveDialog::edit() const
{
    const lab::Lab &lab = *m_document.plan().lab;
    if (m_firstStep)
        return lab::addRepeat(lab, m_firstStep->currentData().toULongLong(), m_lastStep->currentData().toULongLong(),
                              std::get<lab::RepeatDirective>(m_body));
    if (m_lastStep)
        return lab::addDirectiveAfter(lab, m_lastStep->currentData().toULongLong(), body());
    return m_directive ? lab::changeDirective(lab, *m_directive, body()) : lab::addDirectives(lab, {body()});
}

void DirectiveDialog::check()
{
    m_preview->setText("//@ " + QString::fromStdString(lab::toText(body())));
    const EditCheck result = checkEdit(m_document, edit());
    setMessage(m_problem, result.problem);
    m_ok->setEnabled(result.isReadable);
}

} // namespace wg::ui
