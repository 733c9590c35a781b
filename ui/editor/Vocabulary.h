#pragma once

#include <QStringList>

#include <optional>

namespace wg::ui {

/// What a name is, for call tips and hover help.
struct Help {
    QString form;
    QString meaning;
};

const QStringList &languageKeywords();
const QStringList &typeNames();
/// CUDA's variables and functions.
const QStringList &builtinNames();

/// For any of CUDA's own names.
std::optional<Help> builtinHelp(const QString &name);

} // namespace wg::ui
