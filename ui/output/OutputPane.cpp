#include "ui/output/OutputPane.h"

#include "ui/common/EmptyState.h"
#include "ui/common/Theme.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollBar>

namespace wg::ui {
namespace {

/// Qt lays a line out whole at each change, and in quadratic time if it has no spaces. So a very long one is broken:
/// after a space, if one comes soon enough. The output goes on from `column`.
QString inShortLines(const std::string &output, int column)
{
    QString text;
    for (const QChar character : QString::fromStdString(output)) {
        const bool isAfterSpace = text.endsWith(' ');
        if (column >= (isAfterSpace ? 4000 : 4096) && character != '\n' && !character.isLowSurrogate()) {
            text += '\n';
            column = 0;
        }
        text += character;
        column = character == '\n' ? 0 : column + 1;
    }
    return text;
}

} // namespace

OutputPane::OutputPane(QWidget *parent)
    : QStackedWidget(parent), m_text(new QPlainTextEdit), m_inputRow(new QWidget), m_input(new QLineEdit)
{
    addWidget(new EmptyState("terminal", tr("No output"), tr("What your code prints with printf appears here.")));
    auto *page = new QWidget;
    auto *column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_text);
    column->addWidget(m_inputRow);
    addWidget(page);
    setFocusProxy(m_text);
    m_text->setAccessibleName(tr("Output"));
    m_text->setFrameShape(QFrame::NoFrame);
    m_text->setFont(codeFont());
    m_text->setReadOnly(true);
    m_text->setUndoRedoEnabled(false);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);

    auto *end = new QPushButton(tr("End input"));
    end->setToolTip(tr("The program reaches the end of its input, as with Ctrl+D in a terminal."));
    auto *row = new QHBoxLayout(m_inputRow);
    row->setContentsMargins(4, 4, 4, 4);
    row->addWidget(m_input);
    row->addWidget(end);
    m_inputRow->hide();
    m_input->setAccessibleName(tr("The program's input"));
    m_input->setPlaceholderText(tr("Type the program's input, and press Enter"));
    m_input->setFont(codeFont());
    const auto enter = [this] {
        const std::string line = m_input->text().toStdString() + '\n';
        m_input->clear();
        emit inputEntered(line);
    };
    connect(m_input, &QLineEdit::returnPressed, this, enter);
    connect(end, &QPushButton::clicked, this, [this, enter] {
        if (!m_input->text().isEmpty())
            enter();
        setTakesInput(false);
        emit inputEntered({});
    });
}

void OutputPane::setTakesInput(bool isOn)
{
    if (isOn != m_inputRow->isHidden())
        return;
    if (isOn)
        m_focusBefore = window()->focusWidget();
    else if (m_focusBefore && m_inputRow->isAncestorOf(window()->focusWidget()))
        m_focusBefore->setFocus();
    m_input->clear();
    m_inputRow->setVisible(isOn);
    setCurrentIndex(isOn || !m_output.empty() ? 1 : 0);
    if (isOn)
        m_input->setFocus();
}

void OutputPane::setOutput(const std::string &output)
{
    if (output == m_output)
        return;
    // Output that grows is followed, unless the user has scrolled back. A piece may end inside a character.
    QScrollBar *bar = m_text->verticalScrollBar();
    const bool grows = !m_output.empty() && output.starts_with(m_output);
    const int place = !grows ? 0 : bar->value() == bar->maximum() ? INT_MAX : bar->value();
    if (grows && static_cast<unsigned char>(m_output.back()) < 0x80) {
        QTextCursor end(m_text->document());
        end.movePosition(QTextCursor::End);
        end.insertText(inShortLines(output.substr(m_output.size()), end.positionInBlock()));
    } else {
        m_text->setPlainText(inShortLines(output, 0));
    }
    bar->setValue(place);
    m_output = output;
    setCurrentIndex(m_output.empty() && m_inputRow->isHidden() ? 0 : 1);
}

} // namespace wg::ui
