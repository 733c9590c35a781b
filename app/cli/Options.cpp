#include "app/cli/Options.h"

#include "core/base/Phrase.h"

#include <CLI/CLI.hpp>

namespace wg::cli {
namespace {

template <class Pair>
void addPairs(CLI::App &command, const std::string &name, const std::string &form, const std::string &help,
              std::vector<Pair> &pairs)
{
    const auto take = [&pairs, name, form](const std::vector<std::string> &texts) {
        for (const std::string &text : texts) {
            const size_t equals = text.find('=');
            if (equals == 0 || equals == std::string::npos || equals + 1 == text.size())
                throw CLI::ValidationError(name, phrase("write {}, not '{}'", form, text));
            pairs.push_back({text.substr(0, equals), text.substr(equals + 1)});
        }
    };
    command.add_option_function<std::vector<std::string>>(name, take, help)->type_name(form)->allow_extra_args(false);
}

void addPosition(CLI::App &command, const std::string &name, const std::string &help, Dim3 &position)
{
    const auto take = [&position](std::vector<uint32_t> numbers) {
        numbers.resize(3);
        position = {numbers[0], numbers[1], numbers[2]};
    };
    command.add_option_function<std::vector<uint32_t>>(name, take, help)
        ->type_name("X,Y,Z")
        ->delimiter(',')
        ->expected(1, 3)
        ->allow_extra_args(false);
}

/// They are the program's, so that they may stand before or after any command.
void addOptions(CLI::App &app, Options &options)
{
    run::Request &request = options.request;
    app.add_option("--device", request.device,
                   phrase("auto (the first GPU, or else the CPU device), cpu, gpu or gpu:N"))
        ->type_name("DEVICE");
    addPairs(app, "--set", "NAME=VALUE", phrase("Change a const, or a numeric #define or constant of the source"),
             request.settings);
    CLI::Option *noChecks = app.add_flag_callback(
        "--no-checks", [&] { request.checks = run::Checks::Off; },
        phrase("Do not look for races, overruns and other mistakes"));
    app.add_flag_callback(
           "--check-all", [&] { request.checks = run::Checks::All; },
           phrase("Check every block, even of a very large launch"))
        ->excludes(noChecks);
    const auto setTimeout = [&](const double &seconds) {
        if (!(seconds > 0))
            throw CLI::ValidationError("--timeout", phrase("give a number of seconds above 0"));
        request.timeoutSeconds = std::min(seconds, 1e6);
    };
    app.add_option_function<double>("--timeout", setTimeout,
                                    phrase("Limit the compile and, separately, the run with its checks"))
        ->type_name("SECONDS");
    addPairs(app, "--dump", "BUFFER=PATH.npy", phrase("Save a buffer as the run left it"), options.dumps);
    addPairs(app, "--compare", "BUFFER=ARRAY", phrase("In a whole program, compare a buffer with a host array"),
             options.comparisons);
    addPairs(app, "--shape", "BUFFER=ROWS,COLUMNS", phrase("In a whole program, give a buffer a shape"),
             options.shapes);
    app.add_option("--remote", options.remoteCommand,
                   phrase("Do the work in COMMAND warpglass-cli worker, as in --remote 'ssh lab'"))
        ->type_name("COMMAND");
    app.add_flag("--profile", options.profiles,
                 phrase("Count sectors, bank conflicts and divergence for each line of a run"));
    app.add_option("--language", options.language, phrase("Answer in this language, such as de"))->type_name("NAME");
    app.add_flag("--json", options.json, phrase("Print one JSON object"));
}

void addProgramOptions(CLI::App &command, Options &options)
{
    command.add_option("MORE_SOURCES", options.request.program.moreSources,
                       phrase("A whole program's other source files. Its own arguments follow --"));
}

void addGradeOptions(CLI::App &command, Options &options)
{
    Grading &grading = options.grading;
    command.add_option("ASSIGNMENT", options.file, phrase("The teacher's lab"))->required();
    command.add_option("SUBMISSION", grading.submissions, phrase("Students' .cu files, or folders of them"))
        ->required();
    command.add_option("--csv", grading.csv, phrase("Write a row for each submission"))->type_name("FILE.csv");
    command.add_option("--junit", grading.junit, phrase("Write every case as JUnit XML"))->type_name("FILE.xml");
    command.add_option("--jobs", grading.jobs, phrase("How many submissions run at once"))->check(CLI::Range(1, 1024));
    command
        .add_option("--memory", grading.mebibytes, phrase("The most memory for one submission's run, or its checks"))
        ->type_name("MIB")
        ->capture_default_str()
        ->check(CLI::Range(512, 1 << 24));
}

} // namespace

std::optional<Options> parseOptions(int argc, char **argv)
{
    Options options;
    CLI::App app(phrase("Runs CUDA kernels, with or without a GPU, and says what is wrong with them."),
                 "warpglass-cli");
    app.allow_windows_style_options(false); // There a path that starts with a slash would be an option.
    app.set_version_flag("--version", "Warpglass " WARPGLASS_VERSION);
    app.footer(phrase("Exit status: 0 nothing is wrong; 1 a mismatch or a mistake; 2 could not run."));
    app.fallthrough();
    app.require_subcommand(0, 1);
    addOptions(app, options);

    const auto add = [&](Command command, const char *name, const std::string &help) {
        return app.add_subcommand(name, help)->callback([&options, command] { options.command = command; });
    };
    const auto addWithFile = [&](Command command, const char *name, const std::string &help) {
        CLI::App *added = add(command, name, help);
        added->add_option("FILE", options.file, phrase("A .cu file"))->required();
        return added->footer(phrase("warpglass-cli --help lists the options that all commands take."));
    };
    addProgramOptions(*addWithFile(Command::Run, "run", phrase("Compile, launch, check and compare")), options);
    CLI::App *compile =
        addWithFile(Command::Compile, "compile", phrase("Show diagnostics, kernels and their resources"));
    compile->add_flag("--ptx", options.showsPtx, phrase("Show the PTX too"));
    CLI::App *why = addWithFile(Command::Why, "why", phrase("List every write to one element"));
    why->add_option("ELEMENT", options.cell, phrase("Such as 'product[17]' or 'C[3][5]'"))->required();
    CLI::App *trace =
        addWithFile(Command::Trace, "trace", phrase("Show one thread's lines and variables, step by step"));
    addPosition(*trace, "--block", phrase("The thread's block; what is left out is 0"), options.thread.block);
    addPosition(*trace, "--thread", phrase("The thread in its block; likewise"), options.thread.thread);
    trace->add_option("--launch", options.launch, phrase("Which launch, from 0"))
        ->check(CLI::Range(0, INT_MAX).description(""));
    for (CLI::App *command : {compile, why, trace})
        addProgramOptions(*command, options);
    addWithFile(Command::Sweep, "sweep", phrase("Time the lab over the values of its sweep lines"));
    for (CLI::App *command :
         {addWithFile(Command::Import, "import", phrase("Make a lab of the kernel in a PyCUDA or CuPy script")),
          addWithFile(Command::Export, "export",
                      phrase("Write a lab as a program for nvcc (.cu) or a PyCUDA script (.py)"))}) {
        command->add_option("OUTPUT", options.output, phrase("The file to write"))->required();
        command->add_flag("--force", options.replacesOutput, phrase("Replace it if it exists"));
    }
    addGradeOptions(*add(Command::Grade, "grade", phrase("Judge students' kernels under a teacher's directives")),
                    options);
    add(Command::Devices, "devices", phrase("List the devices and their properties"));
    add(Command::Bandwidth, "bandwidth", phrase("Measure copies to, from and within a device"));
    add(Command::Doctor, "doctor", phrase("Show what is installed, and how to mend what is not"));
    add(Command::Worker, "worker", phrase("Serve Warpglass on the standard streams"));

    char **separator = std::find(argv, argv + argc, std::string_view("--"));
    options.request.program.arguments.assign(std::min(separator + 1, argv + argc), argv + argc);
    try {
        app.parse(int(separator - argv), argv);
    } catch (const CLI::Success &success) {
        app.exit(success);
        return std::nullopt;
    } catch (const CLI::ParseError &error) {
        throw Error(Diagnostic{.message = error.what(), .notes = {phrase("warpglass-cli --help shows the usage.")}});
    }
    if (app.get_subcommands().empty())
        throw Error(Diagnostic{.message = phrase("Name a command, as in: warpglass-cli run multiply.cu"),
                               .notes = {phrase("warpglass-cli --help lists them.")}});
    return options;
}

} // namespace wg::cli
