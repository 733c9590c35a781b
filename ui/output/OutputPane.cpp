#include "ui/output/OutputPane.h"

#include "ui/common/EmptyState.h"
#include "ui/common/Theme.h"

#include <QPlainTextEdit>

namespace wg::ui {

OutputPane::OutputPane(QWidget *parent) : QStackedWidget(parent), m_text(new QPlainTextEdit)
{
    addWidget(new EmptyState("terminal", tr("No output"), tr("What your code prints with printf appears here.")));
    addWidget(m_text);
    setFocusProxy(m_text);
    m_text->setAccessibleName(tr("Output"));
    m_text->setFrameShape(QFrame::NoFrame);
    m_text->setFont(codeFont());
    m_text->setReadOnly(true);
    m_text->setUndoRedoEnabled(false);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
}

void OutputPane::setOutput(const std::string &output)
{
    if (output == m_output)
        return;
    m_output = output;
    m_text->setPlainText(QString::fromStdString(m_output));
    setCurrentIndex(m_output.empty() ? 0 : 1);
}

} // namespace wg::ui
