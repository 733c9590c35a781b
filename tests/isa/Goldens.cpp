#include "tests/isa/Goldens.h"

#include "tests/isa/Operands.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

namespace wg::test {
namespace {

template <class Value>
uint64_t hashOf(const Value *values, size_t count)
{
    uint64_t hash = 0;
    for (const Value *end = values + count; values != end; ++values) {
        hash = (hash ^ uint64_t(*values)) * 0x9E3779B97F4A7C15 + 1;
        hash ^= hash >> 29;
    }
    return hash >> 24;
}

uint64_t keyOf(const Form &form)
{
    return hashOf(form.text.data(), form.text.size());
}

/// Every edge value of a first input, and some of the rest.
bool isSampled(size_t lane)
{
    return lane < 40 || lane % 31 == 0;
}

/// Which of two double NaNs comes out of an instruction depends on the order in which ptxas puts them.
Results settled(const Form &form, Results results)
{
    if (std::ranges::count(form.inputs, "f64") < 2)
        return results;
    std::vector<int> nans(form.lanes());
    for (size_t input = 0; input < form.inputs.size(); ++input) {
        const auto row = operandRow(form.inputs[input], input);
        for (unsigned lane = 0; form.inputs[input] == "f64" && lane < form.lanes(); ++lane)
            nans[lane] += std::isnan(std::bit_cast<double>(row[lane]));
    }
    for (size_t at = 0; at < results.size(); ++at)
        if (nans[at % nans.size()] > 1 && std::isnan(std::bit_cast<double>(results[at])))
            results[at] = ~uint64_t{0};
    return results;
}

const std::map<uint64_t, std::vector<uint64_t>> &goldens()
{
    static const auto all = [] {
        std::map<uint64_t, std::vector<uint64_t>> lines;
        std::ifstream file(WARPGLASS_SOURCE_DIR "/tests/isa/goldens.txt");
        for (std::string line; std::getline(file, line);) {
            std::istringstream words(line);
            uint64_t key = 0;
            words >> std::hex >> key;
            for (uint64_t word = 0; words >> word;)
                lines[key].push_back(word);
        }
        return lines;
    }();
    return all;
}

bool agree(const Form &form, uint64_t actual, uint64_t expected)
{
    if (actual == expected || !form.bound)
        return actual == expected;
    const std::string &type = form.outputs.front();
    for (unsigned shift = 0; shift <= (type.ends_with("x2") ? 16 : 0); shift += 16) {
        const double ours = realValue(type, actual >> shift);
        const double theirs = realValue(type, expected >> shift);
        const bool isNear = std::isfinite(theirs) ? std::abs(ours - theirs) <=
                                                        form.bound->relative * std::abs(theirs) + form.bound->absolute
                                                  : ours == theirs || (std::isnan(ours) && std::isnan(theirs));
        if (!isNear)
            return false;
    }
    return true;
}

std::string describe(const Form &form, size_t at, uint64_t actual, uint64_t expected)
{
    std::string text = fmt::format("\n  output {}, lane {}: {:x}, not {:x}, for", at / form.lanes(), at % form.lanes(),
                                   actual, expected);
    for (size_t input = 0; input < form.inputs.size(); ++input)
        text += fmt::format(" {:x}", operandRow(form.inputs[input], input).last(form.lanes())[at % form.lanes()]);
    return text;
}

std::string departureFromRecord(const Form &form, const Results &results, const Results &record)
{
    std::vector<size_t> wrong;
    for (size_t at = 0; at < results.size(); ++at)
        if (!agree(form, results[at], record.at(at)))
            wrong.push_back(at);
    std::string text = wrong.empty() ? "" : fmt::format("{} results differ", wrong.size());
    for (size_t at = 0; at < wrong.size(); at += 1 + wrong.size() / 6)
        text += describe(form, wrong[at], results[wrong[at]], record[wrong[at]]);
    return text;
}

} // namespace

std::string goldenLine(const Form &form, const Results &results)
{
    std::string line = fmt::format("{:010x}", keyOf(form));
    if (!form.bound)
        return line + fmt::format(" {:010x}", hashOf(settled(form, results).data(), results.size()));
    for (size_t lane = 0; lane < results.size(); ++lane)
        if (isSampled(lane))
            line += fmt::format(" {:x}", results[lane]);
    return line;
}

std::string departure(const Form &form, const Results &results)
{
    if (const Results *record = recorded(form))
        return departureFromRecord(form, settled(form, results), settled(form, *record));
    const auto golden = goldens().find(keyOf(form));
    if (golden == goldens().end())
        return "it has no golden results";
    if (!form.bound)
        return golden->second.front() == hashOf(settled(form, results).data(), results.size()) ? ""
                                                                                               : "its results differ";
    size_t sample = 0;
    for (size_t lane = 0; lane < results.size(); ++lane)
        if (isSampled(lane))
            if (const uint64_t expected = golden->second.at(sample++); !agree(form, results[lane], expected))
                return describe(form, lane, results[lane], expected);
    return {};
}

void writeRecord(std::ostream &file, const Form &form, const Results &results)
{
    const uint64_t head[] = {keyOf(form), results.size()};
    file.write(reinterpret_cast<const char *>(head), sizeof head);
    file.write(reinterpret_cast<const char *>(results.data()), std::streamsize(results.size() * 8));
}

const Results *recorded(const Form &form)
{
    static const auto all = [] {
        std::map<uint64_t, Results> records;
        const char *path = std::getenv("WARPGLASS_GPU_RESULTS");
        std::ifstream file(path ? path : "", std::ios::binary);
        for (uint64_t head[2]; file.read(reinterpret_cast<char *>(head), sizeof head);) {
            Results &results = records[head[0]] = Results(head[1]);
            file.read(reinterpret_cast<char *>(results.data()), std::streamsize(results.size() * 8));
        }
        return records;
    }();
    const auto found = all.find(keyOf(form));
    return found == all.end() ? nullptr : &found->second;
}

} // namespace wg::test
