#pragma once

#include "core/lab/Scope.h"
#include "core/program/Build.h"
#include "core/program/Recording.h"
#include "core/replay/engine/Stage.h"
#include "core/run/Request.h"

namespace wg::run {

/// A whole program as a replay needs it: its recording, with its device code built for debugging.
class ProgramScenario final : public replay::Scenario
{
public:
    ProgramScenario(ProgramRequest request, std::vector<program::Code> codes);

    /// It holds for the plays that follow.
    device::LaunchControl control;

    void play(replay::Stage &stage) override;
    uint64_t launchCount() const override { return m_request.recording->launches; }
    bool hasHostCode() const override { return true; }
    std::string_view sourceOf(std::string_view ptx) const override;
    std::string fileOf(std::string_view ptx) const override;
    const std::vector<std::string> &headers() const override { return m_headers; }
    std::string headerText(const std::string &path) const override;
    const lab::Scope &scope() const override { return m_scope; }
    const buffer::Layout &layoutOf(const std::string &buffer) const override;

private:
    /// One past the last if there is none.
    size_t unitOf(std::string_view ptx) const;

    ProgramRequest m_request;
    std::vector<program::Code> m_codes;
    std::vector<std::string> m_headers;
    std::vector<buffer::Layout> m_layouts; ///< By allocation.
    lab::Scope m_scope;
};

} // namespace wg::run
