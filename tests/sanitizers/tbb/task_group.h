#pragma once

#include <future>
#include <vector>

namespace tbb {

class task_group
{
public:
    void run(const auto &work) { m_tasks.push_back(std::async(std::launch::async, work)); }
    void run_and_wait(const auto &work)
    {
        work();
        for (std::future<void> &task : m_tasks)
            task.get();
    }

private:
    std::vector<std::future<void>> m_tasks;
};

} // namespace tbb
