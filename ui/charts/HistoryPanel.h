#pragma once

#include <QWidget>

#include <memory>

namespace wg::run {
struct Report;
}

namespace wg::ui {

/// The runs of this session, so that the user sees whether an edit helped.
class HistoryPanel : public QWidget
{
    Q_OBJECT

public:
    explicit HistoryPanel(QWidget *parent = nullptr);
    ~HistoryPanel() override;

    /// Call it once for each finished run. `source` is the text that ran, and `file` names its document: each has a
    /// history of its own. A report without a kernel time is left out.
    void addRun(const QString &file, const QByteArray &source, const run::Report &report);
    /// Shows the history of this document.
    void setFile(const QString &file);
    void forgetFile(const QString &file);

signals:
    /// The user wants this text back in the document. Make it an edit that can be undone.
    void restoreRequested(const QByteArray &source);

private:
    struct Private;
    std::unique_ptr<Private> m_private;
};

} // namespace wg::ui
