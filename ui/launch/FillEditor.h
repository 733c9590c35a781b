#pragma once

#include <QObject>

#include <array>
#include <string>

class QAction;
class QComboBox;
class QFormLayout;
class QLineEdit;

namespace wg::ui {

/// Rows of a form that choose where values come from, in words, and give the directive's text for the choice.
class FillEditor : public QObject
{
    Q_OBJECT

public:
    /// An expectation has only a formula or a file. A file that is browsed for is named relative to `folder`.
    FillEditor(QFormLayout &form, const std::string &text, bool isExpectation, QString folder);

    std::string text() const;

signals:
    void changed();

private:
    void showChoice();
    void browse();

    QFormLayout &m_form;
    QString m_folder;
    QComboBox *m_choice;
    std::array<QLineEdit *, 3> m_fields{};
    QAction *m_browse = nullptr;
};

} // namespace wg::ui
