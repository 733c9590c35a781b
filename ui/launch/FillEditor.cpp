#include "ui/launch/FillEditor.h"

#include "ui/common/Icons.h"
#include "ui/common/Widgets.h"
#include "ui/launch/Edits.h"
#include "ui/launch/Suggestions.h"

#include <QAction>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpression>

namespace wg::ui {
namespace {

struct FillChoice {
    struct Field {
        QString label;
        QString initial;
    };

    QString name;
    QString form; ///< With %1, %2 and %3 for the fields.
    QList<Field> fields;

    bool isFile() const { return form.startsWith("file"); }
};

/// The last one takes any text.
QList<FillChoice> fillChoices()
{
    const FillChoice::Field seed{FillEditor::tr("Seed"), "1"};
    return {
        {FillEditor::tr("Uninitialised, as after cudaMalloc"), "", {}},
        {FillEditor::tr("Zeros"), "zeros", {}},
        {FillEditor::tr("Ones"), "ones", {}},
        {FillEditor::tr("Counting: 0, 1, 2, …"), "iota", {}},
        {FillEditor::tr("Random, between 0 and 1"), "rand(%1)", {seed}},
        {FillEditor::tr("Random, normally distributed"), "randn(%1)", {seed}},
        {FillEditor::tr("Random whole numbers"),
         "randint(%1, %2, %3)",
         {{FillEditor::tr("From"), "0"}, {FillEditor::tr("Below"), "100"}, seed}},
        {FillEditor::tr("A list of values"), "{%1}", {{FillEditor::tr("List"), "1, 2, 3"}}},
        {FillEditor::tr("A data file"), "file(\"%1\")", {{FillEditor::tr("File"), ""}}},
        {FillEditor::tr("A formula of the indices"), "%1", {{FillEditor::tr("Formula"), "i"}}},
    };
}

QRegularExpressionMatch matchChoice(const FillChoice &choice, const QString &text)
{
    static const QRegularExpression field(QStringLiteral(R"((\\ )?\\%\d)"));
    QString pattern = QRegularExpression::escape(choice.form).replace(field, "(.*)");
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern)).match(text);
}

} // namespace

FillEditor::FillEditor(QFormLayout &form, const std::string &text, bool isExpectation, QString folder)
    : QObject(&form), m_form(form), m_folder(std::move(folder)), m_choice(new QComboBox)
{
    m_choice->setAccessibleName(tr("Values"));
    form.addRow(tr("Values"), m_choice);
    for (QLineEdit *&field : m_fields) {
        field = new QLineEdit;
        form.addRow(plainLabel({}), field);
        connect(field, &QLineEdit::textEdited, this, &FillEditor::changed);
    }
    m_browse = m_fields[0]->addAction(icon("open"), QLineEdit::TrailingPosition);
    m_browse->setText(tr("Choose a file"));
    m_browse->setShortcut(QKeySequence::Open);
    connect(m_browse, &QAction::triggered, this, &FillEditor::browse);

    const QList<FillChoice> choices = fillChoices();
    QStringList values;
    for (qsizetype i = isExpectation ? choices.size() - 2 : 0; i < choices.size(); ++i) {
        m_choice->addItem(choices[i].name, i);
        const QRegularExpressionMatch match = matchChoice(choices[i], QString::fromStdString(text));
        if (!values.isEmpty() || !match.hasMatch())
            continue;
        m_choice->setCurrentIndex(m_choice->count() - 1);
        values = match.capturedTexts();
        if (choices[i].isFile())
            values.replaceInStrings(QRegularExpression(QStringLiteral(R"(\\([\\"]))")), "\\1");
    }
    showChoice();
    for (size_t i = 0; i < m_fields.size(); ++i)
        m_fields[i]->setText(values.value(qsizetype(i) + 1).trimmed());
    connect(m_choice, &QComboBox::currentIndexChanged, this, [this] {
        showChoice();
        emit changed();
    });
}

std::string FillEditor::text() const
{
    const FillChoice choice = fillChoices()[m_choice->currentData().toInt()];
    if (choice.isFile())
        return lab::fileExpression(partText(m_fields[0]->text()));
    switch (choice.fields.size()) {
    case 0: return partText(choice.form);
    case 1: return partText(choice.form.arg(m_fields[0]->text()));
    default: return partText(choice.form.arg(m_fields[0]->text(), m_fields[1]->text(), m_fields[2]->text()));
    }
}

void FillEditor::showChoice()
{
    const FillChoice choice = fillChoices()[m_choice->currentData().toInt()];
    m_browse->setVisible(choice.isFile());
    for (qsizetype i = 0; i < qsizetype(m_fields.size()); ++i) {
        const FillChoice::Field field = choice.fields.value(i);
        auto *label = static_cast<QLabel *>(m_form.labelForField(m_fields[i]));
        if (label->text() != field.label)
            m_fields[i]->setText(field.initial);
        label->setText(field.label);
        m_fields[i]->setAccessibleName(field.label);
        m_form.setRowVisible(m_fields[i], i < choice.fields.size());
    }
}

void FillEditor::browse()
{
    const QString path = QFileDialog::getOpenFileName(m_choice, tr("Choose a data file"), m_folder);
    if (path.isEmpty())
        return;
    m_fields[0]->setText(labPath(m_folder, path));
    emit changed();
}

} // namespace wg::ui
