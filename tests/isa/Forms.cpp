#include "tests/isa/Forms.h"

#include "tests/isa/Operands.h"

#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <map>
#include <sstream>

namespace wg::test {
namespace {

constexpr unsigned blockThreads = 128;
constexpr unsigned ownBytes = 64;
constexpr unsigned mostOperands = 24;

using Variables = std::map<std::string, std::vector<std::string>>;

std::vector<std::string> split(const std::string &text, char separator)
{
    std::vector<std::string> parts;
    std::istringstream stream(text + separator);
    for (std::string part; std::getline(stream, part, separator);)
        parts.push_back(part);
    return parts;
}

size_t endOfName(const std::string &text, size_t dollar)
{
    return std::min(text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ", dollar + 1), text.size());
}

std::string substituted(std::string text, const std::string &name, const std::vector<std::string> &fields)
{
    for (size_t at = 0; (at = text.find('$', at)) != text.npos; ++at) {
        const size_t end = endOfName(text, at);
        const bool isNumbered = std::isdigit(text[end]);
        if (text.compare(at, end - at, name) == 0)
            text.replace(at, end - at + isNumbered, fields.at(isNumbered ? text[end] - '0' : 0)), --at;
    }
    return text;
}

void expandInto(std::vector<std::string> &all, const std::string &text, const Variables &variables)
{
    if (const size_t open = text.find('('); open != text.npos) {
        const size_t close = text.find(')');
        for (const std::string &choice : split(text.substr(open + 1, close - open - 1), '|'))
            expandInto(all, text.substr(0, open) + choice + text.substr(close + 1), variables);
    } else if (const size_t dollar = text.find('$'); dollar != text.npos) {
        const std::string name = text.substr(dollar, endOfName(text, dollar) - dollar);
        for (const std::string &choice : variables.at(name.substr(1)))
            expandInto(all, substituted(text, name, split(choice, '/')), variables);
    } else {
        all.push_back(text);
    }
}

Form formOf(const std::string &line)
{
    const size_t tilde = line.find(" ~");
    Form form{line.substr(0, tilde)};
    if (tilde != line.npos) {
        const std::vector<std::string> exponents = split(line.substr(tilde + 3), ' ');
        form.bound = Bound{std::exp2(std::stod(exponents.at(0))), std::exp2(std::stod(exponents.at(1)))};
    }
    for (const char *at = form.text.c_str(); *at;) {
        if ((*at != '<' && *at != '>') || !std::isalpha(at[1])) {
            form.body += *at++;
            continue;
        }
        const bool isInput = *at++ == '<';
        std::string kind;
        while (std::isalnum(*at))
            kind += *at++;
        const bool isList = *at == '*';
        std::vector<std::string> &kinds = isInput ? form.inputs : form.outputs;
        for (int item = 0; item < (isList ? at[1] - '0' : 1); ++item) {
            form.body += fmt::format("{}%{}{}", item ? ", " : isList ? "{" : "", isInput ? "in" : "out", kinds.size());
            kinds.push_back(kind);
        }
        if (isList) {
            form.body += '}';
            at += 2;
        }
    }
    return form;
}

std::string kernelOf(const Form &form, size_t index)
{
    std::string before;
    std::string after;
    for (size_t at = 0; at < form.inputs.size(); ++at) {
        const unsigned bits = operandBits(form.inputs[at]);
        before += fmt::format(fmt::runtime(bits == 1 ? ".reg .pred %in{0}; ld.global.b32 %bit, [%from+{1}]; "
                                                       "setp.ne.b32 %in{0}, %bit, 0;\n"
                                                     : ".reg .b{2} %in{0}; ld.global.b{2} %in{0}, [%from+{1}];\n"),
                              at, at * form.lanes() * 8, bits);
    }
    for (size_t at = 0; at < form.outputs.size(); ++at) {
        const unsigned bits = operandBits(form.outputs[at]);
        before += fmt::format(".reg .{} %out{};\n", bits == 1 ? "pred" : fmt::format("b{}", bits), at);
        after += fmt::format(fmt::runtime(bits == 1 ? "selp.b32 %bit, 1, 0, %out{0}; st.global.b32 [%to+{1}], %bit;\n"
                                                    : "st.global.b{2} [%to+{1}], %out{0};\n"),
                             at, at * form.lanes() * 8, bits);
    }
    if (form.body.find("%own") != form.body.npos || form.body.find("%warp") != form.body.npos ||
        form.body.find("%s") != form.body.npos)
        before += R"(.reg .b64 %own, %warp; .reg .b32 %sown, %swarp;
            ld.param.u64 %own, [memory]; and.b32 %bit, %lane, -32;
            mad.wide.u32 %warp, %bit, 64, %own; mad.wide.u32 %own, %lane, 64, %own;
            mov.u32 %sown, scratch; and.b32 %bit, %thread, -32;
            mad.lo.u32 %swarp, %bit, 64, %sown; mad.lo.u32 %sown, %thread, 64, %sown;
        )";
    if (form.body.find("%s") != form.body.npos) {
        for (unsigned at = 0; at < ownBytes; at += 8)
            before += fmt::format("ld.global.b64 %d0, [%own+{0}]; st.shared.b64 [%sown+{0}], %d0;\n", at);
        before += "bar.sync 0;\n";
    }
    return fmt::format(R"(.entry k{}(.param .u64 inputs, .param .u64 outputs, .param .u64 memory) {{
        .reg .b32 %r<8>, %lane, %thread, %bit; .reg .b16 %h<8>; .reg .b64 %d<8>, %from, %to; .reg .pred %p<8>;
        mov.u32 %thread, %tid.x; mov.u32 %lane, %ctaid.x; mad.lo.u32 %lane, %lane, {}, %thread;
        ld.param.u64 %from, [inputs]; mad.wide.u32 %from, %lane, 8, %from;
        ld.param.u64 %to, [outputs]; mad.wide.u32 %to, %lane, 8, %to;
        {}{}{}
        {}ret;
    }}
    )",
                       index, blockThreads, before, form.body, form.body.ends_with(";}") ? "" : ";", after);
}

} // namespace

/// One block holds enough matrices to show a layout.
unsigned Form::lanes() const
{
    return text.find(".aligned") == text.npos ? operandLanes : blockThreads;
}

const std::vector<FormFamily> &formFamilies()
{
    static const std::vector<FormFamily> families = [] {
        std::vector<FormFamily> all;
        Variables variables;
        std::ifstream file(WARPGLASS_SOURCE_DIR "/tests/isa/forms.txt");
        for (std::string line; std::getline(file, line);) {
            if (line.starts_with('[')) {
                all.push_back({line.substr(1, line.size() - 2)});
            } else if (line.empty() || line.starts_with('#')) {
                continue;
            } else if (const size_t equals = line.find(" = "); equals != line.npos) {
                variables[line.substr(0, equals)] = split(line.substr(equals + 3), '|');
            } else {
                std::vector<std::string> texts;
                expandInto(texts, line, variables);
                for (const std::string &text : texts)
                    all.back().forms.push_back(formOf(text));
            }
        }
        return all;
    }();
    return families;
}

std::string moduleOf(std::span<const Form> forms)
{
    std::string text = fmt::format(
        ".version 8.5\n.target sm_86\n.address_size 64\n.shared .align 32 .b8 scratch[{}];\n", blockThreads * ownBytes);
    for (size_t at = 0; at < forms.size(); ++at)
        text += kernelOf(forms[at], at);
    return text;
}

void runForms(device::Device &device, std::span<const Form> forms,
              const std::function<void(const Form &, const Results &)> &visit)
{
    const std::unique_ptr<device::Module> module = device.load(moduleOf(forms));
    const device::Address inputs = device.allocate(mostOperands * operandLanes * 8, "inputs", 8);
    const device::Address outputs = device.allocate(mostOperands * operandLanes * 8, "outputs", 8);
    const device::Address memory = device.allocate(operandLanes * ownBytes, "memory", 1);
    const auto bytesOf = [](const device::Address &address) {
        const auto bytes = std::as_bytes(std::span(&address, 1));
        return std::vector(bytes.begin(), bytes.end());
    };
    for (size_t index = 0; index < forms.size(); ++index) {
        const Form &form = forms[index];
        const unsigned lanes = form.lanes();
        // A short launch takes the last operands, which are random.
        for (size_t at = 0; at < form.inputs.size(); ++at)
            device.upload(inputs + at * lanes * 8, std::as_bytes(operandRow(form.inputs[at], at).last(lanes)));
        for (size_t at = 0; at < ownBytes / 8; ++at)
            device.upload(memory + at * lanes * 8, std::as_bytes(operandRow("noise", at).last(lanes)));
        Results results(form.outputs.size() * lanes);
        device.fill(outputs, {}, results.size() * 8);
        const device::LaunchResult launched = device.launch(*module,
                                                            {fmt::format("k{}", index),
                                                             {lanes / blockThreads},
                                                             {blockThreads},
                                                             0,
                                                             {bytesOf(inputs), bytesOf(outputs), bytesOf(memory)}},
                                                            {});
        if (launched.fault)
            throw std::runtime_error(form.text + ": " + launched.fault->message);
        device.download(std::as_writable_bytes(std::span(results)), outputs);
        visit(form, results);
    }
    for (const device::Address address : {inputs, outputs, memory})
        device.release(address);
}

} // namespace wg::test
