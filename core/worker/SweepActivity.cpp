#include "core/compile/Source.h"
#include "core/lab/Plan.h"
#include "core/lab/Tuning.h"
#include "core/worker/Activity.h"

namespace wg::worker {
namespace {

constexpr uint64_t maxSweepPoints = 10'000;

std::string problemOf(const run::Report &report)
{
    if (report.status() == run::Status::Pass || report.status() == run::Status::Ran)
        return {};
    if (!report.findings.empty())
        return report.findings.front().message;
    const std::string verdict = report.verdict();
    return verdict.substr(0, verdict.find(" · "));
}

} // namespace

void SweepActivity::plan()
{
    const std::string source = lab::applySettings(compile::decodeSource(request.source), request.settings);
    const lab::Plan plan = lab::resolve(lab::parse(source), {.readsFiles = false});
    if (plan.sweeps.empty()) {
        m_sweep.diagnostics = plan.diagnostics;
        throw Error(phrase("There is nothing to sweep: add a line such as //@ sweep threads = 64, 128, 256."));
    }
    m_sweep.pointCount = 1;
    for (const lab::Sweep &sweep : plan.sweeps) {
        m_sweep.parameters.push_back(sweep.name);
        m_values.push_back(sweep.values);
        if (!lab::keepsProblem(source, sweep))
            m_sweep.sizes.push_back(sweep.name);
        m_sweep.pointCount *= sweep.values.size();
        if (m_sweep.pointCount > maxSweepPoints)
            throw Error(phrase("This sweep has too many points: the limit is {}.", maxSweepPoints), sweep.line);
    }
}

void SweepActivity::start()
{
    request.delivery = run::Delivery::None;
    try {
        plan();
    } catch (const Error &error) {
        m_sweep.pointCount = 0;
        m_sweep.diagnostics.push_back(error.diagnostic());
    }
    QTimer::singleShot(0, &m_client, [self = hold(this)] { self->next(); });
}

void SweepActivity::next()
{
    if (!m_isOver)
        emit m_client.sweepProgressed(m_sweep);
    if (m_isOver)
        return;
    // Each further point would log in again, and a wrong password would be tried as often.
    if (!m_sweep.points.empty() && !m_workers.isWithinReach()) {
        m_sweep.isStopped = true;
        m_sweep.diagnostics.push_back({.message = m_workers.linkStatus().text});
    }
    if (m_sweep.isStopped || m_sweep.points.size() == m_sweep.pointCount) {
        end();
        emit m_client.sweepFinished(m_sweep);
        return;
    }

    run::Request point = request;
    std::vector<std::string> values(m_values.size());
    for (size_t rest = m_sweep.points.size(), i = values.size(); i-- > 0; rest /= m_values[i].size()) {
        values[i] = m_values[i][rest % m_values[i].size()];
        std::erase_if(point.settings,
                      [&](const lab::Setting &setting) { return setting.name == m_sweep.parameters[i]; });
        point.settings.push_back({m_sweep.parameters[i], values[i]});
    }
    m_workers.running.submit(runTask(point, [self = hold(this), values](const run::Report &report) {
        if (!report.device.name.empty())
            self->m_sweep.device = report.device;
        self->m_sweep.points.push_back({values, report.status(), report.timings, problemOf(report)});
        self->next();
    }));
}

void SweepActivity::announceStop()
{
    m_sweep.isStopped = true;
    emit m_client.sweepFinished(m_sweep);
}

} // namespace wg::worker
