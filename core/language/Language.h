#pragma once

#include <QStringList>

namespace wg::language {

/// What the user reads, best first: "de-AT", "de", "en-US".
QStringList ofSystem();

/// Makes tr() and phrase() speak the first of these that Warpglass has, which may be English. Call it on the main
/// thread, before any text is made.
void use(const QStringList &languages);

/// The name that makes another process speak as this one does. Empty for English.
QString current();

} // namespace wg::language
