#pragma once

#include "core/run/Devices.h"
#include "core/run/Sweep.h"

#include <QJsonObject>

#include <utility>

namespace wg::cli {

QJsonValue json(std::string_view text);
QJsonValue json(Dim3 extent);

template <std::integral Integer>
QJsonValue json(Integer number)
{
    return std::in_range<qint64>(number) ? QJsonValue(qint64(number)) : QJsonValue(double(number));
}

template <class Value>
QJsonValue json(const std::optional<Value> &value)
{
    return value ? json(*value) : QJsonValue();
}

// `file` is what to call the lab where a diagnostic or a finding names no other.

QJsonObject toJson(const run::Report &report, const std::string &file);
QJsonObject toJson(const run::Compilation &compilation, const std::string &file);
QJsonObject toJson(const run::SweepReport &sweep, const std::string &file);
QJsonObject toJson(const run::DeviceList &list);
QJsonObject toJson(const run::BandwidthReport &report);
QJsonObject toJson(const std::vector<run::Remedy> &remedies);

/// Adds the status, and prints it on standard output.
void printJson(QJsonObject object, run::Status status);

} // namespace wg::cli
