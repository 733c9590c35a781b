#pragma once

#include "core/device/Device.h"

namespace wg::cpu {

class Memory;
class Worker;
struct Observation;
struct Program;

/// Runs launches of one program over the cores, and keeps what the next launch can use again.
class Launcher
{
public:
    Launcher(const Program &program, Memory &memory);
    ~Launcher();

    /// `observation` may be null.
    device::LaunchResult launch(const device::Launch &launch, const device::LaunchControl &control,
                                const Observation *observation);

    static unsigned coreCount();

private:
    const Program &m_program;
    Memory &m_memory;
    std::vector<std::unique_ptr<Worker>> m_workers;
};

} // namespace wg::cpu
