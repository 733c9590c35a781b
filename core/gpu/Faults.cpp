#include "core/gpu/Faults.h"

#include "core/base/Phrase.h"
#include "core/gpu/Driver.h"

#include <QRegularExpression>

namespace wg::gpu {
namespace {

Finding failedAssertion(std::string &output)
{
    static const QRegularExpression pattern(R"(^.*?:(\d+): .*: block: \[(\d+),(\d+),(\d+)\], )"
                                            R"(thread: \[(\d+),(\d+),(\d+)\] Assertion `(.*)` failed\.\n?)",
                                            QRegularExpression::MultilineOption);
    Finding finding{.kind = FindingKind::Assert, .message = phrase("An assertion failed on the GPU.")};
    QString text = QString::fromStdString(output);
    const QRegularExpressionMatch match = pattern.match(text);
    if (!match.hasMatch())
        return finding;

    const auto position = [&](int group) {
        return Dim3{match.captured(group).toUInt(), match.captured(group + 1).toUInt(),
                    match.captured(group + 2).toUInt()};
    };
    finding.line = match.captured(1).toInt();
    finding.thread = ThreadId{position(2), position(5)};
    finding.count = uint64_t(text.count(QLatin1String("` failed.")));
    finding.message = phrase("The assertion `{}` failed on the GPU.", match.captured(8).toStdString());
    output = text.remove(pattern).toStdString();
    return finding;
}

} // namespace

std::string illegalAddressMessage()
{
    return phrase("The GPU stopped the kernel at an illegal address: a thread followed a null or stray "
                  "pointer, or an index far outside its buffer.");
}

Finding explainFault(int error, const std::string &errorText, std::string &output)
{
    switch (error) {
    case result::Assert: return failedAssertion(output);
    case result::IllegalAddress: return {.message = illegalAddressMessage()};
    case result::MisalignedAddress:
        return {.kind = FindingKind::Misaligned,
                .message = phrase("The GPU stopped the kernel at a misaligned address: a thread read or wrote a value "
                                  "at an address that is no multiple of its size.")};
    case result::HardwareStackError:
        return {.message = phrase("The GPU stopped the kernel because a thread ran out of stack. Look for recursion "
                                  "that is deep or endless.")};
    case result::LaunchTimeout:
        return {.kind = FindingKind::Timeout,
                .message =
                    phrase("The system's watchdog ended the kernel: this GPU also drives a display, so a launch may "
                           "take only a few seconds. Split the work into shorter launches, or use the CPU device.")};
    default: return {.message = phrase("The GPU stopped the kernel: {}.", errorText)};
    }
}

} // namespace wg::gpu
