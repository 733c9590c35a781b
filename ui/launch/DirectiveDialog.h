#pragma once

#include "core/lab/Rewrite.h"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLabel;
class QPushButton;

namespace wg::ui {

class Document;

/// A form for any directive but `launch`, which needs no knowledge of the syntax. It shows the line that it will write.
class DirectiveDialog : public QDialog
{
    Q_OBJECT

public:
    /// Changes that directive of the document or, without one, adds `body`. It closes with the document.
    DirectiveDialog(Document &document, lab::DirectiveBody body, std::optional<size_t> directive,
                    QWidget *parent = nullptr);

    void accept() override;

private:
    void addRows(lab::ConstDirective &constant);
    void addRows(lab::BufferDirective &buffer);
    void addRows(lab::ExpectDirective &expect);
    void addRows(lab::HostDirective &host);
    void addRows(lab::ToleranceDirective &tolerance);
    void addRows(lab::RepeatDirective &repeat);
    void addRows(lab::SwapDirective &swap);
    void addRows(lab::SweepDirective &sweep);
    void addRows(lab::OptionsDirective &options);
    void addRows(lab::BudgetDirective &budget);
    void addRows(lab::CaseDirective &values);

    void describe(const QString &title, const QString &help);
    void addText(const QString &label, lab::Part &part, const QString &example = {});
    void addList(const QString &label, std::vector<lab::Part> &parts, const QString &example);
    void addChoice(const QString &label, lab::Part &part, const QStringList &choices);
    void addFill(lab::Part &part, bool isExpectation);
    /// A choice among these directives, whose index is each entry's data.
    QComboBox *addPlace(const QString &label, const std::vector<size_t> &directives, qsizetype current);
    QStringList bufferNames() const;

    lab::DirectiveBody body() const;
    lab::TextEdit edit() const;
    void check();

    Document &m_document;
    lab::DirectiveBody m_body; ///< The fields write straight into its parts.
    std::optional<size_t> m_directive;
    QFormLayout *m_form;
    QLabel *m_help;
    QLabel *m_preview;
    QLabel *m_problem;
    QPushButton *m_ok = nullptr;
    QComboBox *m_firstStep = nullptr; ///< Of a new repeat.
    QComboBox *m_lastStep = nullptr;  ///< Of a new repeat, or the one that a new swap follows.
};

} // namespace wg::ui
