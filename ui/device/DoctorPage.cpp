#include "ui/device/DoctorPage.h"

#include "ui/charts/Parts.h"
#include "ui/common/EmptyState.h"
#include "ui/common/Icons.h"
#include "ui/common/Message.h"
#include "ui/common/Widgets.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace wg::ui {
namespace {

/// Unlike a label's pixmap, it follows the theme and the screen's scale.
class SeverityMark : public QWidget
{
public:
    explicit SeverityMark(Severity severity)
        : m_icon(severity == Severity::Note ? icon("ok", &Colors::good) : icon(severity))
    {
        setFixedSize(16, 16);
        setAccessibleName(severity == Severity::Note      ? DoctorPage::tr("In order")
                          : severity == Severity::Warning ? DoctorPage::tr("Warning")
                                                          : DoctorPage::tr("Error"));
    }

protected:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        QPainter painter(this);
        m_icon.paint(&painter, rect());
    }

private:
    QIcon m_icon;
};

} // namespace

DoctorPage::DoctorPage()
{
    setAccessibleName(tr("Doctor"));
    setFrameShape(NoFrame);
    setWidgetResizable(true);
}

void DoctorPage::showEvent(QShowEvent *event)
{
    QScrollArea::showEvent(event);
    if (!m_hasAsked)
        request();
}

void DoctorPage::request()
{
    m_hasAsked = true;
    setWidget(new EmptyState("search", tr("Looking at what is installed…"), {}));
    emit requested();
}

void DoctorPage::setRemedies(const std::vector<run::Remedy> &remedies)
{
    m_hasAsked = true;
    auto *grid = new QGridLayout;
    grid->setContentsMargins(10, 8, 10, 8);
    grid->setHorizontalSpacing(10);
    grid->setVerticalSpacing(6);
    grid->setColumnStretch(2, 1);
    int row = 0;
    for (const run::Remedy &remedy : remedies) {
        auto *text = new QLabel;
        setMessage(text, QString::fromStdString(remedy.state + (remedy.advice.empty() ? "" : "\n" + remedy.advice)));
        text->setWordWrap(true);
        text->setAlignment(Qt::AlignTop);
        text->setTextInteractionFlags(Qt::TextSelectableByMouse);
        grid->addWidget(new SeverityMark(remedy.severity), row, 0, Qt::AlignTop);
        grid->addWidget(headingLabel(QString::fromStdString(remedy.subject)), row, 1, Qt::AlignTop);
        grid->addWidget(text, row++, 2);
    }
    auto *again = new QPushButton(icon("refresh"), tr("Check again"));
    // Queued, because the request replaces the button.
    connect(again, &QPushButton::clicked, this, &DoctorPage::request, Qt::QueuedConnection);
    grid->addWidget(again, row, 0, 1, 3, Qt::AlignLeft);
    QBoxLayout *sheet = makeSheet(Qt::Vertical);
    sheet->addLayout(grid);
    sheet->addStretch(1);
    setWidget(sheet->parentWidget());
}

} // namespace wg::ui
