#pragma once

#include <QWidget>

#include <memory>

namespace wg::run {
struct Report;
}

namespace wg::ui {

/// Charts of the device against the host: error by index, value against value, and a histogram of ULP errors.
class ErrorPanel : public QWidget
{
    Q_OBJECT

public:
    explicit ErrorPanel(QWidget *parent = nullptr);
    ~ErrorPanel() override;

    /// A report without buffers leaves the last one in view.
    void setReport(const run::Report &report);
    void clear();
    /// Rings the element's points, where it is among those that are drawn.
    void showCell(const QString &buffer, quint64 element);

signals:
    /// The user has clicked the point of this element.
    void cellSelected(const QString &buffer, quint64 element);

protected:
    void showEvent(QShowEvent *event) override;

private:
    struct Private;
    std::unique_ptr<Private> m_private;
};

} // namespace wg::ui
