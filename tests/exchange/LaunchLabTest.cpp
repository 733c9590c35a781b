#include "core/exchange/LaunchLab.h"

#include "core/compile/Source.h"
#include "core/compile/Types.h"
#include "core/run/Types.h"

#include <QTemporaryDir>
#include <gtest/gtest.h>

#include <limits>

namespace wg::exchange {
namespace {

/// Records a launch with one argument that has `value` in every component, makes a lab of it, and gives what the lab
/// passes in the last one.
std::string passedByLab(const std::string &typeName, double value)
{
    const compile::Type type = compile::builtInType(typeName).value();
    const compile::Kernel kernel{"k", "k", 1, {{.name = "x", .spelling = typeName, .type = type, .bytes = type.bytes}}};
    const std::vector<buffer::Component> components = run::elementType(type).components;
    std::vector<std::byte> bytes(type.bytes);
    for (const buffer::Component &component : components)
        buffer::store(component.scalar, &bytes[component.offset], value);

    program::Step step{.kind = program::Step::Kind::Launch, .kernel = kernel.name};
    step.launch.kernelSymbol = kernel.symbol;
    step.launch.arguments = {bytes};
    const auto recording = std::make_shared<program::Recording>();
    recording->units = {{.source = "__global__ void k(" + typeName + " x) {}"}};
    recording->steps = {step};
    const run::Report report{.compilation = {.kernels = {kernel}}, .program = {{.recording = recording}}};

    const QTemporaryDir folder;
    const std::string path = folder.filePath("launch.cu").toStdString();
    writeLaunchAsLab(path, 0, report, report);

    const lab::Plan plan = lab::resolve(lab::parse(compile::readSource(path)));
    std::vector<Diagnostic> diagnostics = plan.diagnostics;
    const auto bound = lab::bind(plan, plan.launches.at(0), run::signatureOf(kernel), &diagnostics);
    for (const Diagnostic &diagnostic : diagnostics)
        ADD_FAILURE() << diagnostic.message;
    return buffer::format(components.back().scalar, &bound.at(0).bytes.at(components.back().offset));
}

TEST(LaunchLab, PassesInfinityAndNanAsTheProgramDid)
{
    using Limits = std::numeric_limits<double>;
    for (const char *type : {"float", "double", "half", "__nv_bfloat16", "float2", "double3"}) {
        SCOPED_TRACE(type);
        EXPECT_EQ(passedByLab(type, Limits::infinity()), "inf");
        EXPECT_EQ(passedByLab(type, -Limits::infinity()), "-inf");
        EXPECT_EQ(passedByLab(type, Limits::quiet_NaN()), "nan");
        EXPECT_EQ(passedByLab(type, -1.5), "-1.5");
        EXPECT_EQ(passedByLab(type, -0.0), "-0");
    }
}

} // namespace
} // namespace wg::exchange
