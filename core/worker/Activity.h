#pragma once

#include "core/worker/Workers.h"

#include <QElapsedTimer>

namespace wg::worker {

/// What keeps a client busy. It gives the client's signals, and calls `end` just before the last.
/// The lanes' tasks hold it, so it lives until they are done or dropped.
class Activity : public std::enable_shared_from_this<Activity>
{
public:
    Activity(Client &client, Workers &workers, std::function<void()> end)
        : m_client(client), m_workers(workers), m_end(std::move(end))
    {}
    virtual ~Activity() = default;

    virtual void start() = 0;
    /// Ends its work, and says nothing more.
    void abandon();
    /// Ends its work, and gives its last signal.
    void stop();

    run::Request request;

protected:
    virtual void announceStop() = 0;
    void end();

    template <class Self>
    std::shared_ptr<Self> hold(Self *self)
    {
        return {shared_from_this(), self};
    }

    Client &m_client;
    Workers &m_workers;
    bool m_isOver = false;

private:
    std::function<void()> m_end;
};

/// A run in one worker, and its checks in another.
class RunActivity : public Activity
{
public:
    using Activity::Activity;

    void start() override;

private:
    void announceStop() override;
    void onProgress(const run::Progress &progress);
    void onResults(const run::Report &report);
    void startChecks();
    void onChecks(const run::CheckReport &checks);
    bool needsOptimizedChecks() const;
    void finish();

    std::optional<run::Report> m_report;
    std::optional<run::CheckReport> m_checks;
    device::Properties m_device;
    QElapsedTimer m_sinceCompile;
    QTimer m_headStart;
    bool m_checksStarted = false;
};

/// A run for each point, so that a fault at one costs only that point.
class SweepActivity : public Activity
{
public:
    using Activity::Activity;

    void start() override;

private:
    void announceStop() override;
    void plan();
    void next();

    std::vector<std::vector<std::string>> m_values;
    run::SweepReport m_sweep;
};

class BandwidthActivity : public Activity
{
public:
    using Activity::Activity;

    void start() override;

private:
    void announceStop() override;
};

} // namespace wg::worker
