#include "core/base/Phrase.h"
#include "core/replay/Words.h"
#include "core/replay/engine/Questions.h"
#include "core/replay/engine/Stage.h"
#include "core/replay/engine/Witness.h"

#include <algorithm>
#include <deque>
#include <unordered_map>

namespace wg::replay {
namespace {

/// Sets of reads, kept as a graph of unions so that joining two costs nothing. Set 0 is empty.
class ReadSets
{
public:
    using Set = uint32_t;

    Set single(uint32_t read) { return add({0, 0, read}); }
    Set join(Set a, Set b) { return a == 0 || a == b ? b : b == 0 ? a : add({a, b}); }

    /// Rising.
    std::vector<uint32_t> readsIn(Set set) const
    {
        std::vector<uint32_t> reads;
        std::vector<bool> isIn(m_nodes.size());
        isIn[set] = true;
        for (; set > 0; --set) {
            if (!isIn[set])
                continue;
            const Node &node = m_nodes[set];
            isIn[node.left] = isIn[node.right] = true;
            if (node.left == 0)
                reads.push_back(node.read);
        }
        std::ranges::reverse(reads);
        return reads;
    }

private:
    struct Node {
        Set left = 0;
        Set right = 0;
        uint32_t read = 0;
    };

    Set add(const Node &node)
    {
        constexpr size_t maxNodes = 8 << 20;
        if (m_nodes.size() == maxNodes)
            throw Error(phrase("This thread reads too much before that write for its reads to be listed."));
        m_nodes.push_back(node);
        return Set(m_nodes.size() - 1);
    }

    std::vector<Node> m_nodes{1};
};

/// Follows each read of one thread through its registers and its own stores, up to one write. The reads behind that
/// write are those that its value or address came from, and those that steered the thread since its last result.
class Tracer final : public Witness
{
public:
    Tracer(const Take &take, const Moment &write)
        : Witness(take.kernel()), m_take(take), m_write(write),
          m_lane(unsigned(take.launch().block.indexOf(write.thread.id.thread))),
          m_slots(m_kernel.program->widths.size()),
          m_isSharedSet(m_kernel.program->sharedRegions.front().offset + take.launch().dynamicSharedBytes)
    {}

    void before(const cpu::Op &op, const cpu::LaneMask &lanes) override
    {
        Witness::before(op, lanes);
        if (!lanes.test(m_lane))
            return;
        m_flowing = 0;
        for (const cpu::Slot slot : op.inputs)
            m_flowing = m_sets.join(m_flowing, m_slots[slot]);
        if (m_flowing != 0 && (op.kind == cpu::OpKind::Branch || op.kind == cpu::OpKind::Switch))
            m_steering = m_sets.join(std::exchange(m_hasStored, false) ? 0 : m_steering, m_flowing);
    }

    void after(const cpu::Op &op, const cpu::LaneMask &lanes) override
    {
        if (lanes.test(m_lane))
            for (const cpu::Slot slot : op.outputs)
                m_slots[slot] = m_flowing;
    }

    void access(const cpu::Access &access) override
    {
        if (access.lanes.test(m_lane))
            follow(access);
        if (access.region.space == ptx::Space::Shared && access.op.kind != cpu::OpKind::Load)
            access.lanes.forEach([&](unsigned lane) {
                std::fill_n(&m_isSharedSet[access.region.offset + access.offsetOf(lane)], access.bytes, 1);
            });
    }

    void badAccess(const cpu::BadAccess &access) override
    {
        const Array *array = access.region ? m_take.arrayOf(*access.region) : nullptr;
        if (array && access.lane == m_lane && access.op.kind == cpu::OpKind::Load)
            noteRead({array, access.offset, access.bytes, placeOf(access.op, m_lane), access.reason}, nullptr);
    }

    Sources sources() const
    {
        const std::vector<uint32_t> chosen = m_sets.readsIn(m_result);
        const std::span<const uint32_t> listed = std::span(chosen).last(std::min(chosen.size(), maxListedReads));
        Sources sources{.readCount = chosen.size(), .shared = m_shared};
        CellGatherer cells;
        for (const uint32_t index : chosen)
            if (const Read &read = m_reads[index]; !read.flaw)
                cells.add(*read.array, false, read.offset, read.bytes);
        sources.cells = cells.sets();

        std::map<std::pair<const Array *, int64_t>, uint64_t> counts;
        for (const uint32_t index : listed)
            counts[{m_reads[index].array, m_reads[index].element()}] = 0;
        for (uint32_t index = 0; sources.reads.size() < listed.size(); ++index) {
            const Read &read = m_reads[index];
            if (index == listed[sources.reads.size()])
                sources.reads.push_back(touchOf(read, counts[{read.array, read.element()}]));
            for (auto [element, last] = elementsOf(*read.array, read.offset, read.bytes); !read.flaw && element <= last;
                 ++element)
                if (const auto count = counts.find({read.array, element}); count != counts.end())
                    ++count->second;
        }
        return sources;
    }

private:
    struct Read {
        const Array *array;
        int64_t offset;
        uint32_t bytes;
        check::Place place;
        std::optional<cpu::BadAccess::Reason> flaw;
        std::array<std::byte, 16> value{};

        int64_t element() const { return array->cellAt(offset).element; }
    };

    void follow(const cpu::Access &access)
    {
        const Array *array = m_take.arrayOf(access.region);
        const int64_t offset = access.offsetOf(m_lane);
        // Others refill a shared cell, so what this thread once stored there says nothing of it.
        const bool isOwn = access.region.space != ptx::Space::Shared;
        const uint64_t place =
            (access.region.space == ptx::Space::Local ? access.region.offset : access.region.address) + offset;
        if (access.op.kind != cpu::OpKind::Store) {
            for (uint32_t at = 0; isOwn && access.op.kind == cpu::OpKind::Load && at < access.bytes; at += 4)
                if (const auto stored = m_stored.find(place + at); stored != m_stored.end())
                    m_flowing = m_sets.join(m_flowing, stored->second);
            if (array)
                noteRead({array, offset, access.bytes, placeOf(access.op, m_lane)}, &access.region);
        }
        if (access.op.kind == cpu::OpKind::Load)
            return;
        for (uint32_t at = 0; isOwn && at < access.bytes; at += 4)
            m_stored[place + at] = m_flowing;
        if (array && array->finalName == m_write.cell->array && array->isShared == m_write.cell->isShared)
            noteWrite(*array, placeOf(access.op, m_lane), offset, access.bytes);
    }

    void noteRead(Read read, const cpu::Region *region)
    {
        if (region)
            m_view->peek(region->address + read.offset, m_lane, std::span(read.value).first(std::min(read.bytes, 16U)));
        m_flowing = m_sets.join(m_flowing, m_sets.single(uint32_t(m_reads.size())));
        m_reads.push_back(read);
    }

    void noteWrite(const Array &array, check::Place place, int64_t offset, uint32_t bytes)
    {
        const auto [first, last] = elementsOf(array, offset, bytes);
        const bool isTarget = m_write.cell->element >= first && m_write.cell->element <= last;
        if (isTarget)
            m_assigned = m_sets.join(m_assignment.takes(place, offset, bytes) ? m_assigned : 0, m_flowing);
        if (isTarget && m_writes++ == m_write.occurrence) {
            m_result = m_sets.join(m_assigned, m_steering);
            m_shared = describeShared(m_take, *m_kernel.program, [this](const cpu::Region &region, size_t at) {
                std::byte value{};
                m_view->peek(region.address + at, m_lane, {&value, 1});
                return m_isSharedSet[region.offset + at] ? std::optional(value) : std::nullopt;
            });
            throw SeenEnough();
        }
        m_hasStored |= !isTarget || array.isShared;
    }

    Touch touchOf(const Read &read, uint64_t occurrence) const
    {
        Touch touch =
            describeTouch(*read.array, read.offset, std::span(read.value).first(std::min(read.bytes, 16U)), read.flaw);
        touch.place = m_take.placeOf(read.place);
        touch.occurrence = occurrence;
        return touch;
    }

    const Take &m_take;
    const Moment &m_write;
    unsigned m_lane;
    ReadSets m_sets;
    std::deque<Read> m_reads;
    std::vector<ReadSets::Set> m_slots;
    std::vector<uint8_t> m_isSharedSet; ///< By byte.
    std::vector<SharedArray> m_shared;
    std::unordered_map<uint64_t, ReadSets::Set> m_stored;
    ReadSets::Set m_flowing = 0; ///< Into the op at hand.
    ReadSets::Set m_steering = 0;
    Assignment m_assignment;
    ReadSets::Set m_assigned = 0; ///< Into all its parts.
    ReadSets::Set m_result = 0;
    bool m_hasStored = false; ///< An earlier result, since the last branch on a read.
    uint64_t m_writes = 0;
};

} // namespace

Sources sourcesOf(Scenario &scenario, const SourcesQuery &query)
{
    if (!query.write.cell)
        throw Error(phrase("A write needs a cell."));
    Sources sources;
    Stage(scenario).playTo(query.write.thread, [&](Take &take) {
        Tracer tracer(take, query.write);
        take.runBlock(query.write.thread.id.block, tracer, {});
        sources = tracer.sources();
    });
    return sources;
}

} // namespace wg::replay
