#include "core/base/Phrase.h"
#include "core/replay/Words.h"
#include "core/replay/engine/Questions.h"
#include "core/replay/engine/Stage.h"
#include "core/replay/engine/Witness.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <mutex>

namespace wg::replay {
namespace {

/// The bytes of a region that are asked about.
struct Target {
    uint64_t regionAddress = 0;
    int64_t element = 0; ///< Where the whole element starts.
    int64_t begin = 0;
    int64_t end = 0;

    bool overlaps(const cpu::Access &access, unsigned lane) const
    {
        return access.offsetOf(lane) < end && access.offsetOf(lane) + access.bytes > begin;
    }
    cpu::Watchpoint watchpoint(bool includesLoads) const { return {regionAddress, begin, end, includesLoads}; }
};

/// Where the store takes the target's first byte from, or would if it had a source. None if it misses the target.
std::optional<uint64_t> sourceOffsetOf(const HostStore &store, const Target &target)
{
    if (store.target.array != target.regionAddress || uint64_t(target.end) <= store.target.offset)
        return std::nullopt;
    const uint64_t at = std::max(uint64_t(target.begin), store.target.offset) - store.target.offset;
    const uint64_t row = store.rows > 1 && store.target.pitch > 0 ? at / store.target.pitch : 0;
    const uint64_t column = at - row * store.target.pitch;
    if (row >= store.rows || column >= store.rowBytes)
        return std::nullopt;
    const HostStore::Rows source = store.source.value_or(HostStore::Rows{});
    return source.offset + row * source.pitch + column;
}

/// Finds the blocks that meet the watchpoint, on any number of cores.
class Scout final : public cpu::Observer
{
public:
    explicit Scout(std::function<void(Dim3)> onWriter) : m_onWriter(std::move(onWriter)) {}

    void blockStarted(cpu::BlockView &view) override
    {
        m_view = &view;
        m_isWriter = false;
    }
    void access(const cpu::Access & /*access*/) override
    {
        if (!std::exchange(m_isWriter, true))
            m_onWriter(m_view->blockIndex());
    }

private:
    std::function<void(Dim3)> m_onWriter;
    cpu::BlockView *m_view = nullptr;
    bool m_isWriter = false;
};

/// The history so far.
struct Chronicle {
    const HistoryQuery &query;
    History history;
    std::deque<Write> writes;
    Assignment assignment; ///< That of the last write.

    /// Past the limit, those that matter most stay: the last, or those around the reading.
    void add(Write write, check::Place place, int64_t offset, uint32_t bytes)
    {
        if (writes.empty() || writes.back().thread != write.thread || writes.back().number + 1 != history.writeCount)
            assignment = {};
        if (assignment.takes(place, offset, bytes)) {
            write.number = writes.back().number;
            writes.back() = std::move(write);
            return;
        }
        write.number = history.writeCount++;
        if (writes.size() >= query.limit) {
            if (history.writesBeforeReading && write.number > *history.writesBeforeReading + query.limit / 2)
                return;
            writes.pop_front();
        }
        writes.push_back(std::move(write));
    }
};

class Scribe final : public Witness
{
public:
    Scribe(const Take &take, const Target &target, Chronicle &chronicle)
        : Witness(take.kernel()), m_take(take), m_target(target), m_chronicle(chronicle)
    {}

    void blockStarted(cpu::BlockView &view) override
    {
        Witness::blockStarted(view);
        m_writesBy.assign(m_take.launch().block.volume(), 0);
        m_readerLane.reset();
        const std::optional<Moment> &reading = m_chronicle.query.reading;
        if (reading && reading->event == Moment::Event::Read && reading->thread.launch == m_take.index() &&
            reading->thread.id.block == view.blockIndex())
            m_readerLane = unsigned(m_take.launch().block.indexOf(reading->thread.id.thread));
    }

    void access(const cpu::Access &access) override
    {
        const bool isLoad = access.op.kind == cpu::OpKind::Load;
        if (access.region.address != m_target.regionAddress || (isLoad && !m_readerLane))
            return;
        std::string &bytes = m_chronicle.history.finalBytes;
        Stores stores(*m_view, access);
        access.lanes.forEach([&](unsigned lane) {
            if (!m_target.overlaps(access, lane))
                return;
            if (lane == m_readerLane && access.op.kind != cpu::OpKind::Store &&
                m_reads++ == m_chronicle.query.reading->occurrence)
                m_chronicle.history.writesBeforeReading = m_chronicle.history.writeCount;
            if (isLoad)
                return;
            const auto stored = stores.next(lane);
            apply(std::span(stored).first(std::min<size_t>(access.bytes, stored.size())), access.offsetOf(lane), bytes);
            m_chronicle.add({.thread = {m_take.index(), {m_view->blockIndex(), m_take.launch().block.at(lane)}},
                             .place = m_take.placeOf(placeOf(access.op, lane)),
                             .occurrence = m_writesBy[lane]++,
                             .isAtomic = access.op.kind == cpu::OpKind::Atomic,
                             .bytes = bytes},
                            placeOf(access.op, lane), access.offsetOf(lane), access.bytes);
        });
    }

private:
    void apply(std::span<const std::byte> stored, int64_t offset, std::string &element) const
    {
        const int64_t from = std::max(offset, m_target.element);
        const int64_t to = std::min<int64_t>(offset + std::ssize(stored), m_target.element + std::ssize(element));
        if (from < to)
            std::memcpy(&element[from - m_target.element], &stored[from - offset], to - from);
    }

    const Take &m_take;
    Target m_target;
    Chronicle &m_chronicle;
    std::vector<uint64_t> m_writesBy;
    std::optional<unsigned> m_readerLane;
    uint64_t m_reads = 0;
};

class Historian
{
public:
    Historian(Scenario &scenario, const HistoryQuery &query)
        : m_scenario(scenario), m_stage(scenario), m_query(query),
          m_name(query.expression.empty() ? CellName{query.cell} : readCellName(scenario, query.expression))
    {}

    History answer()
    {
        if (!m_name.cell.isShared)
            followBuffer();
        else if (m_query.reading)
            m_stage.playTo(m_query.reading->thread, [this](Take &take) { followShared(take); });
        else
            throw Error(phrase("Each block has its own shared memory, so a cell of it needs a block."));
        History &history = m_chronicle.history;
        if (history.label.empty())
            locateInBuffer();
        if (const std::optional<Finding> &fault = m_stage.fault())
            history.note = phrase("The replay ended early, in launch {}. {}", fault->launch, fault->message);
        history.writes.assign(std::move_iterator(m_chronicle.writes.begin()),
                              std::move_iterator(m_chronicle.writes.end()));
        return std::move(history);
    }

private:
    const buffer::Component *componentIn(const Array &array) const
    {
        return m_name.component ? &array.layout.type.components[*m_name.component] : nullptr;
    }

    Target targetIn(const Array &array, const cpu::Region &region) const
    {
        const buffer::ElementType &type = array.layout.type;
        if (m_name.cell.element < 0 || uint64_t(m_name.cell.element) >= array.layout.count())
            throw Error(phrase("{} has no element {}.", array.finalName, m_name.cell.element));
        const int64_t start = m_name.cell.element * type.bytes;
        const buffer::Component *component = componentIn(array);
        const int64_t begin = start + (component ? component->offset : 0);
        return {region.address, start, begin, begin + (component ? byteSize(component->scalar) : type.bytes)};
    }

    /// The first call also notes what the cell is, and what it holds.
    Target locate(const Array &array, const cpu::Region &region)
    {
        const Target target = targetIn(array, region);
        const buffer::ElementType &type = array.layout.type;
        const buffer::Component *component = componentIn(array);
        if (History &history = m_chronicle.history; history.label.empty()) {
            history.cell = m_name.cell;
            history.label = describeCell(array.finalName, array.layout.shape, m_name.cell.element) +
                            (component ? "." + component->name : "");
            history.type = type;
            if (component)
                history.type.components = {*component};
            history.finalBytes = region.data
                                     ? std::string(reinterpret_cast<char *>(region.data) + target.element, type.bytes)
                                     : std::string(type.bytes, char(buffer::poison));
            history.initialBytes = array.isFilled ? history.finalBytes : std::string();
        }
        return target;
    }

    Target locateInBuffer()
    {
        const cpu::Region *region = m_stage.regionNamed(m_name.cell.array);
        if (!region)
            throw Error(phrase("The lab has no buffer called {}.", m_name.cell.array));
        return locate(*m_stage.arrayAt(region->address), *region);
    }

    /// The first and the last launch that may write the buffer, or that comes just before or after a host's write to
    /// the cell. The last may thus be one more than there are.
    std::optional<std::pair<int, int>> findWriters() const
    {
        if (m_scenario.launchCount() == 1 && !m_scenario.hasHostCode())
            return std::pair(0, 0);
        std::optional<std::pair<int, int>> writers;
        Stage rehearsal(m_scenario);
        const auto include = [&](int first, int last) {
            writers = {writers ? std::min(writers->first, first) : first, last};
        };
        rehearsal.onHostStore = [&](const HostStore &store) {
            const cpu::Region *region = rehearsal.regionNamed(m_name.cell.array);
            if (const int next = rehearsal.launchesSoFar();
                next > 0 && region && sourceOffsetOf(store, targetIn(*rehearsal.arrayAt(region->address), *region)))
                include(next - 1, next);
        };
        rehearsal.play([&](Take &take) {
            if (const cpu::Region *region = rehearsal.regionNamed(m_name.cell.array); region && take.mayWrite(*region))
                include(take.index(), take.index());
            return true;
        });
        return writers;
    }

    void followBuffer()
    {
        const std::optional<std::pair<int, int>> writers = findWriters();
        const auto [first, last] = writers.value_or(std::pair(0, -1));
        History &history = m_chronicle.history;
        m_lastLaunch = last;
        if (m_query.reading && m_query.reading->thread.launch < first)
            history.writesBeforeReading = 0;
        m_stage.onHostStore = [this](const HostStore &store) { followHost(store); };
        m_stage.play([&](Take &take) { return !writers || (followLaunch(take) && !isLast(take)); }, first);
        if (m_query.reading && m_query.reading->thread.launch > last)
            history.writesBeforeReading = history.writeCount;
    }

    /// What comes before the first launch gives the cell's initial value.
    void followHost(const HostStore &store)
    {
        History &history = m_chronicle.history;
        if (history.label.empty())
            return;
        const Target target = locateInBuffer();
        const std::optional<uint64_t> sourceOffset = sourceOffsetOf(store, target);
        if (!sourceOffset)
            return;
        const auto *now = reinterpret_cast<const char *>(m_stage.regionAt(target.regionAddress)->data);
        const bool changes = !std::equal(now + target.begin, now + target.end,
                                         history.finalBytes.begin() + (target.begin - target.element));
        history.finalBytes.assign(now + target.element, history.type.bytes);
        const Array *source = store.source ? m_stage.arrayAt(store.source->array) : nullptr;
        if (!changes && !source)
            return;
        history.hostWrites.push_back({.writesBefore = history.writeCount,
                                      .launchesBefore = m_stage.launchesSoFar(),
                                      .place = store.place,
                                      .source = source ? describeCell(source->name, source->layout.shape,
                                                                      source->cellAt(int64_t(*sourceOffset)).element)
                                                       : std::string(),
                                      .bytes = history.finalBytes});
    }

    bool followLaunch(Take &take)
    {
        const Target target = locateInBuffer();
        History &history = m_chronicle.history;
        const bool mayWrite = take.mayWrite(*m_stage.regionAt(target.regionAddress));
        const bool isRead = m_query.reading && m_query.reading->thread.launch == take.index();
        if (!mayWrite && isRead)
            history.writesBeforeReading = history.writeCount;
        if (!mayWrite)
            return !isLast(take) && take.runUnwatched();

        std::vector<uint64_t> writers;
        const bool scouts = take.suitsAllCores() && scout(take, target, writers);
        if (scouts && writers.empty())
            return true;
        const uint64_t before = history.writeCount;
        const bool isWhole =
            take.run({.makeObserver = [&] { return std::make_unique<Scribe>(take, target, m_chronicle); },
                      .watches = Witness::watches,
                      .blocks = scouts ? std::span(writers) : std::span<uint64_t>(),
                      .workers = 1,
                      .watchpoint = target.watchpoint(isRead)});
        if (history.writeCount > before)
            history.launches[take.index()] = take.shape();
        return isWhole;
    }

    bool isLast(const Take &take) const { return take.index() == m_lastLaunch; }

    bool scout(Take &take, const Target &target, std::vector<uint64_t> &writers)
    {
        std::mutex mutex;
        const auto note = [&](Dim3 block) {
            const std::lock_guard lock(mutex);
            writers.push_back(take.launch().grid.indexOf(block));
        };
        const bool isCutDown = isLast(take) && take.cutDownFor(*m_stage.regionAt(target.regionAddress));
        const bool isWhole = take.run({.makeObserver = [&] { return std::make_unique<Scout>(note); },
                                       .watches = [](const cpu::Op &) { return false; },
                                       .watchpoint = target.watchpoint(false)},
                                      isCutDown);
        if (!isWhole && take.fault()->kind == FindingKind::Timeout)
            throw Error(take.fault()->message, take.fault()->line);
        std::ranges::sort(writers);
        return isWhole;
    }

    void followShared(Take &take)
    {
        const std::vector<Array> &arrays = take.sharedArrays();
        const auto array = std::ranges::find(arrays, m_name.cell.array, &Array::finalName);
        if (array == arrays.end())
            throw Error(phrase("The kernel has no shared array called {}.", m_name.cell.array));
        Scribe scribe(take, locate(*array, take.kernel().program->sharedRegions[array - arrays.begin()]), m_chronicle);
        take.runBlock(m_query.reading->thread.id.block, scribe, Witness::watches);
        m_chronicle.history.launches[take.index()] = take.shape();
    }

    Scenario &m_scenario;
    Stage m_stage;
    const HistoryQuery &m_query;
    CellName m_name;
    int m_lastLaunch = 0; ///< That may write the buffer.
    Chronicle m_chronicle{m_query};
};

} // namespace

History historyOf(Scenario &scenario, const HistoryQuery &query)
{
    return Historian(scenario, query).answer();
}

} // namespace wg::replay
