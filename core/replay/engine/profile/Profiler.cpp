#include "core/replay/engine/profile/Profiler.h"

#include "core/base/Phrase.h"
#include "core/replay/engine/Stage.h"
#include "core/replay/engine/profile/Counter.h"

#include <algorithm>
#include <cstdio>

namespace wg::replay {
namespace {

LineProfile &lineAt(Profile &profile, const Place &place)
{
    const auto key = [](const Place &each) { return std::tie(each.file, each.line); };
    const auto found = std::ranges::lower_bound(profile.lines, key(place), {},
                                                [&](const LineProfile &line) { return key(line.place); });
    return found != profile.lines.end() && found->place == place ? *found : *profile.lines.insert(found, {place});
}

/// Runs a launch, and gives every op the warps and lanes of its straight run.
bool countLaunch(Take &take, LaunchTally &tally)
{
    const bool isWhole = take.run({.makeObserver = [&] { return std::make_unique<Counter>(tally); },
                                   .watches = [&](const cpu::Op &op) { return Counter::watches(tally, op); },
                                   .workers = take.suitsAllCores() ? 0U : 1U},
                                  !tally.countsMemory);
    for (size_t index = 1; index < tally.ops.size(); ++index) {
        if (!tally.startsRun[index]) {
            tally.ops[index].warps = tally.ops[index - 1].warps;
            tally.ops[index].lanes = tally.ops[index - 1].lanes;
        }
    }
    return isWhole;
}

/// A multiply-add is two operations, and a division or a function such as `sqrt` is one.
void addArithmetic(Profile &profile, const cpu::Op &op, const OpTally &tally)
{
    static constexpr std::string_view single[] = {"add",   "sub", "mul", "div", "rcp", "sqrt",
                                                  "rsqrt", "sin", "cos", "lg2", "ex2", "tanh"};
    const ptx::Instruction *instruction = op.instruction;
    if (!instruction || instruction->types.empty())
        return;
    if (op.kind == cpu::OpKind::Warp && (instruction->opcode == "mma" || instruction->has("mma"))) {
        for (const std::string_view modifier : instruction->modifiers)
            if (unsigned m = 0, n = 0, k = 0; std::sscanf(std::string(modifier).c_str(), "m%un%uk%u", &m, &n, &k) == 3)
                profile.matrixOperations += tally.warps * 2 * m * n * k;
    }
    const ptx::Type type = instruction->types.front();
    if (op.kind != cpu::OpKind::Compute || !ptx::isFloat(type))
        return;
    const uint64_t each = instruction->opcode == "fma" || instruction->opcode == "mad"
                              ? 2
                              : std::ranges::count(single, instruction->opcode);
    const bool isPair = type == ptx::Type::F16x2 || type == ptx::Type::BF16x2;
    (type == ptx::Type::F64 ? profile.doubleOperations : profile.floatOperations) +=
        tally.lanes * each * (isPair ? 2 : 1);
}

double wasteOf(const WarpAccess &access)
{
    return double(access.cost) / access.idealCost;
}

void addExample(LineProfile &line, const OpTally &tally, const std::vector<Array> &sharedArrays)
{
    const WarpAccess &access = *tally.worst;
    auto same = std::ranges::find_if(line.accesses, [&](const WarpAccess &each) {
        return each.array == access.array && each.isShared == access.isShared && each.isWrite == access.isWrite;
    });
    if (same != line.accesses.end() && wasteOf(*same) >= wasteOf(access))
        return;
    WarpAccess &kept = same == line.accesses.end() ? line.accesses.emplace_back(access) : *same = access;
    const auto typed = std::ranges::find(sharedArrays, access.array, &Array::name);
    const Array *array = access.isShared && typed != sharedArrays.end() ? &*typed : tally.worstArray;
    kept.advice = adviceOn(kept, array ? array->layout : buffer::Layout{buffer::scalarType(buffer::Scalar::U8)});
    std::ranges::stable_sort(line.accesses, std::greater(), wasteOf);
}

void addLaunch(Profile &profile, const LaunchTally &tally, const std::vector<Array> &sharedArrays)
{
    for (const cpu::Op &op : tally.kernel.program->ops) {
        const OpTally &own = tally.ops[tally.kernel.program->indexOf(op)];
        addArithmetic(profile, op, own);
        if (own.counts.divergentBranches + own.counts.globalRequests + own.counts.sharedRequests +
                own.counts.atomicRequests ==
            0)
            continue;
        LineProfile &line = lineAt(profile, tally.take.placeOf(tally.kernel.factsOf(op).place));
        line.counts += own.counts;
        profile.total += own.counts;
        if (own.worst)
            addExample(line, own, sharedArrays);
    }
    for (const auto &[address, marks] : tally.touched)
        profile.touchedBytes += uint64_t(std::ranges::count(marks, 1)) * sectorBytes;

    const std::array peaks{&profile.reads, &profile.writes, &profile.atomics};
    for (size_t kind = 0; kind < peaks.size(); ++kind) {
        if (tally.peaks[kind].count <= peaks[kind]->count)
            continue;
        const auto busiest =
            std::ranges::max_element(tally.ops, {}, [kind](const OpTally &each) { return each.laneAccesses[kind]; });
        *peaks[kind] = tally.peaks[kind];
        peaks[kind]->place = tally.take.placeOf(tally.kernel.facts[busiest - tally.ops.begin()].place);
    }
}

} // namespace

Profile profileOf(Scenario &optimized, Scenario &debug, bool countsThreads, std::optional<int> launch)
{
    std::map<std::string, std::vector<Array>> typedArrays;
    Stage(debug).play([&](Take &take) {
        typedArrays.try_emplace(take.launch().kernelSymbol, take.sharedArrays());
        return true;
    });
    Profile profile;
    Stage stage(optimized);
    stage.play(
        [&](Take &take) {
            LaunchTally tally(take, true, countsThreads);
            const bool isWhole = countLaunch(take, tally);
            addLaunch(profile, tally, typedArrays[take.launch().kernelSymbol]);
            return isWhole && !launch;
        },
        launch.value_or(0));
    if (const std::optional<Finding> &fault = stage.fault())
        profile.note = phrase("The counts end early, in launch {}. {}", fault->launch, fault->message);
    return profile;
}

void addExecutions(Profile &profile, Scenario &debug, std::optional<int> launch)
{
    Stage(debug).play(
        [&](Take &take) {
            LaunchTally tally(take, false, false);
            const bool isWhole = countLaunch(take, tally);
            // A line runs as often as its busiest op, in each function that has a copy of it.
            std::map<std::pair<const ptx::Function *, check::Place>, std::pair<uint64_t, uint64_t>> busiest;
            for (const cpu::Op &op : tally.kernel.program->ops) {
                const OpTally &own = tally.ops[tally.kernel.program->indexOf(op)];
                const check::Place place = tally.kernel.factsOf(op).place;
                if (!place || own.warps == 0 || !op.instruction || op.kind == cpu::OpKind::Undefine ||
                    op.instruction->location.column == 0 || op.instruction->location.line == 0)
                    continue;
                auto &most = busiest[{op.function, place}];
                most = std::max(most, {own.warps, own.lanes});
            }
            for (const auto &[where, most] : busiest) {
                LineProfile &line = lineAt(profile, take.placeOf(where.second));
                line.executions += most.first;
                line.activeLanes += most.second;
            }
            return isWhole && !launch;
        },
        launch.value_or(0));
}

} // namespace wg::replay
