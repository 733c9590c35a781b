#pragma once

#include <QStackedWidget>

class QPlainTextEdit;

namespace wg::ui {

/// What a run printed.
class OutputPane : public QStackedWidget
{
    Q_OBJECT

public:
    explicit OutputPane(QWidget *parent = nullptr);

    void setOutput(const std::string &output);

private:
    QPlainTextEdit *m_text;
    std::string m_output;
};

} // namespace wg::ui
