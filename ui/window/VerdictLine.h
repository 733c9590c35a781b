#pragma once

#include <QWidget>

#include <optional>

namespace wg::ui {

/// The one line that says what is happening, or what happened, and on which device.
struct Verdict {
    enum class Tone { Idle, Busy, Good, Bad };

    Tone tone = Tone::Idle;
    QString text;
    std::optional<double> fraction; ///< Of the work, while busy.
};

/// The window's bottom line. Its tone shows as an icon as well as a colour.
class VerdictLine : public QWidget
{
    Q_OBJECT

public:
    explicit VerdictLine(QWidget *parent = nullptr);

    const Verdict &verdict() const { return m_verdict; }
    void setVerdict(const Verdict &verdict);
    /// Stands at the right end: the caret's place.
    void setAside(const QString &text);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    Verdict m_verdict;
    QString m_aside;
};

} // namespace wg::ui
