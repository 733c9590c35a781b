#pragma once

#include "core/run/Devices.h"

#include <QScrollArea>

namespace wg::ui {

/// What is installed, and how to mend what is not.
class DoctorPage : public QScrollArea
{
    Q_OBJECT

public:
    DoctorPage();

    void setRemedies(const std::vector<run::Remedy> &remedies);

signals:
    /// Comes when the page is first shown, and when the user asks again.
    void requested();

protected:
    void showEvent(QShowEvent *event) override;

private:
    void request();

    bool m_hasAsked = false;
};

} // namespace wg::ui
