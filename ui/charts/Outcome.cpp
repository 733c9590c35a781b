#include "ui/charts/Outcome.h"

#include "ui/common/Icons.h"

#include <QCoreApplication>

namespace wg::ui {

bool isSound(run::Status status)
{
    return status == run::Status::Pass || status == run::Status::Ran;
}

QString statusText(run::Status status)
{
    switch (status) {
    case run::Status::Pass: return QCoreApplication::translate("Outcome", "correct");
    case run::Status::Ran: return QCoreApplication::translate("Outcome", "not compared");
    case run::Status::Wrong: return QCoreApplication::translate("Outcome", "wrong");
    case run::Status::Error: return QCoreApplication::translate("Outcome", "could not run");
    default: return QCoreApplication::translate("Outcome", "stopped");
    }
}

QIcon statusIcon(run::Status status)
{
    switch (status) {
    case run::Status::Pass: return icon("ok", &Colors::good);
    case run::Status::Wrong: return icon(Severity::Error);
    case run::Status::Error: return icon(Severity::Warning);
    default: return icon("info", &Colors::mutedText);
    }
}

} // namespace wg::ui
