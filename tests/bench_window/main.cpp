// Times the window as a user meets it: each figure ends when the result has been painted.

#include "tests/window/Driver.h"
#include "tests/window/Labs.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QProcess>
#include <QTest>
#include <fmt/core.h>

#include <algorithm>

namespace {

using namespace wg;

/// Prints the median and the worst of `count` measurements, in milliseconds.
void report(const char *name, int count, const std::function<double()> &measure)
{
    std::vector<double> samples(count);
    std::ranges::generate(samples, measure);
    const run::Timing timing = run::Timing::of(samples);
    fmt::print("{:<52} median {:7.1f} ms   worst {:7.1f} ms\n", name, timing.median, timing.max);
}

double timeOf(const std::function<void()> &work)
{
    QElapsedTimer timer;
    timer.start();
    work();
    return double(timer.nsecsElapsed()) / 1e6;
}

/// Delivers the repaints that are waiting.
void paint()
{
    QCoreApplication::processEvents();
    QCoreApplication::sendPostedEvents();
}

/// The child's part of timeStartUp(): it says when the window has painted a typed character.
int startAndType(const QString &storage)
{
    ui::MainWindow window(storage);
    window.start({});
    window.show();
    if (!QTest::qWaitForWindowExposed(&window))
        return 1;
    test::typeInto(window.workspace().editor(), " ");
    paint();
    fmt::print("ready\n");
    return std::fflush(stdout);
}

double timeStartUp()
{
    const test::Files files;
    QProcess child;
    const double milliseconds = timeOf([&] {
        child.start(QCoreApplication::applicationFilePath(), {files.path("storage")});
        if (!child.waitForReadyRead())
            throw std::runtime_error("the window did not start");
    });
    child.waitForFinished();
    return milliseconds;
}

void timeEditing(const char *name, const QByteArray &source)
{
    test::Driver driver;
    driver.startWith(source);
    driver.waitForCompile();
    QTest::qWait(2000); // The spare workers start.

    int round = 0;
    report(fmt::format("{}: last key to diagnostic", name).c_str(), 15, [&] {
        // Each name is new, so that no cache can answer.
        driver.retype("b[at]", QStringLiteral("b[z%1]").arg(++round));
        const double milliseconds = timeOf([&] {
            driver.waitForCompile();
            paint();
        });
        if (driver.problems().empty())
            throw std::runtime_error("no diagnostic came");
        driver.retype(fmt::format("b[z{}]", round), "b[at]");
        driver.waitForCompile();
        QTest::qWait(200);
        return milliseconds;
    });

    const QString line = "float scaled = fmaf(a[threadIdx.x], 2.0f, product[blockIdx.x]);\n";
    driver.editor().goTo(11);
    qsizetype typed = 0;
    report(fmt::format("{}: key to painted character", name).c_str(), int(line.size()) * 3, [&] {
        QTest::qWait(typed % 8 == 0 ? 150 : 30);
        return timeOf([&] {
            test::typeInto(&driver.editor(), line[typed++ % line.size()]);
            paint();
        });
    });
}

QByteArray tenThousandLines()
{
    QByteArray source = test::multiplyLab;
    for (int index = 0; index < 1250; ++index) {
        source += QStringLiteral(
                      "\n// Stage %1 of a long pipeline.\n__device__ float stage%1(const float *values, int count)\n{\n"
                      "    float total = %1.0f;\n    for (int k = 0; k < count; ++k) total += values[k] * values[k];\n"
                      "    return sqrtf(total);\n}\n")
                      .arg(index)
                      .toUtf8();
    }
    return source;
}

} // namespace

int main(int argc, char **argv)
{
    const QApplication application(argc, argv);
    if (argc > 1)
        return startAndType(QApplication::arguments()[1]);
    report("Process start to editable window", 9, timeStartUp);
    timeEditing("13 lines", test::multiplyLab);
    timeEditing("10,000 lines", tenThousandLines());
}
