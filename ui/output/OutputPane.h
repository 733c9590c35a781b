#pragma once

#include <QPointer>
#include <QStackedWidget>

class QLineEdit;
class QPlainTextEdit;

namespace wg::ui {

/// What a run printed, and where a program's input is typed.
class OutputPane : public QStackedWidget
{
    Q_OBJECT

public:
    explicit OutputPane(QWidget *parent = nullptr);

    void setOutput(const std::string &output);
    /// Shows a line to type in, which gets the keyboard until it goes.
    void setTakesInput(bool isOn);

signals:
    /// With its line break; empty at the end of the input.
    void inputEntered(const std::string &text);

private:
    QPlainTextEdit *m_text;
    QWidget *m_inputRow;
    QLineEdit *m_input;
    QPointer<QWidget> m_focusBefore;
    std::string m_output;
};

} // namespace wg::ui
